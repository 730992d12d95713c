# Wideband speech from a silent room. Whatever is lost here, the two engines lost.
description: The synthesiser straight into the recogniser.
effects: []
