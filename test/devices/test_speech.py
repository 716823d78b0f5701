import os
import queue
import shutil
import subprocess

import pytest

from eddie_vision.devices.speech import LONGEST_SPEECH, Speaker, say, speakable
from eddie_vision.errors import EddieError

ESPEAK = shutil.which("espeak-ng")


def sound_card(folder, monkeypatch, script):
    """Puts a shell script between us and eSpeak NG."""
    (folder / "espeak-ng").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "espeak-ng").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize(
    ("text", "sounds"),
    [
        ("-5 degrees", "m'aIn@s"),
        ("[[x]]", "'Eks"),
        ("[[[x]]", "'Eks"),
        ("a\0 mug", "m'Vg"),
        ("=1+1", "pl'Vs"),
    ],
)
def test_a_users_text_is_spoken_as_text(tmp_path, monkeypatch, text, sounds):
    sound_card(tmp_path, monkeypatch, f'exec {ESPEAK} "$@" -q -x > {tmp_path}/phonemes')
    say(text)
    assert sounds in (tmp_path / "phonemes").read_text()


def test_a_long_text_is_cut_between_words():
    spoken = speakable("teapot " * 10**5)
    assert LONGEST_SPEECH - 7 < len(spoken) <= LONGEST_SPEECH and spoken.endswith("teapot")


def test_each_failure_names_its_cause(monkeypatch, tmp_path):
    with pytest.raises(EddieError, match="voice 'zzz'"):
        say(".", voice="zzz")
    if b"error:" in subprocess.run([ESPEAK, "."], capture_output=True).stderr:
        with pytest.raises(EddieError, match="no sound card"):
            say(".")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(EddieError, match="apt install espeak-ng"):
        say(".")


def test_a_speaker_that_falls_behind_skips_to_the_latest(tmp_path, monkeypatch):
    heard, gate = tmp_path / "heard", tmp_path / "gate"
    sound_card(tmp_path, monkeypatch, f"until [ -e {gate} ]; do sleep 0.02; done; cat >> {heard}")
    reports = queue.Queue()
    speaker = Speaker("en", 175, reports.put)
    for letter in "abcdefghij":
        speaker.say(letter)
    gate.touch()
    while reports.get(timeout=30) == "" and not heard.read_text().endswith("j"):
        pass
    gate.unlink()
    speaker.say("never finished")
    speaker.close()
    assert heard.read_text()[-3:] == "hij" and len(heard.read_text()) <= 4
