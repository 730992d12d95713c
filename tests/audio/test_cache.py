import subprocess
import sys

import pytest

from mmtau.audio.cache import Cache
from mmtau.errors import InputError


def test_past_its_limit_the_cache_drops_what_was_used_least_recently(cache_folder):
    cache = Cache(megabytes=2)
    for number in range(200):
        cache.put(str(number), bytes(50_000))
        assert cache.get("0")
    assert cache.get("1") is None
    assert cache.get("199")
    cache.close()
    assert sum(file.stat().st_size for file in cache_folder.rglob("*")) < 2.5e6


def test_processes_that_write_at_once_leave_whole_entries():
    script = (
        "from mmtau.audio.cache import Cache\n"
        "cache = Cache(100)\n"
        "for n in range(100):\n"
        "    cache.put(str(n), bytes([n]) * 99_999)\n"
        "    assert cache.get(str(n // 2)) == bytes([n // 2]) * 99_999\n"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    cache = Cache(100)
    assert all(cache.get(str(n)) == bytes([n]) * 99_999 for n in range(100))


def test_a_cache_that_breaks_during_a_run_only_warns_once(cache_folder, caplog):
    cache = Cache(1)
    cache.close()
    (cache_folder / "speech" / "cache.db").write_bytes(b"damaged" * 999)
    cache.put("key", b"value")
    assert cache.get("key") is None
    assert caplog.text.count("isn't working") == 1


def test_a_folder_that_cannot_hold_the_cache_is_named_with_the_ways_out(cache_folder):
    cache_folder.write_text("a file")
    with pytest.raises(InputError, match=r"speech: .*MMTAU_CACHE_DIR.*MMTAU_NO_CACHE"):
        Cache(1)
