from mmtau.runner.planning.file_locations import finding_files as finding_files  # OLD NAME
from mmtau.runner.planning.file_locations import recording_files as recording_files  # OLD NAME
from mmtau.runner.planning.file_locations import with_stored_names as with_stored_names  # OLD NAME
