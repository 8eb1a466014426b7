"""The system's espeak-ng, as a child process: it is under the GPL, so it is never linked."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from bunraku.speech.sound import Sound, decode_sound

_TIMEOUT_S = 20
_KANA = re.compile("[\u3041-\u30fa]")
_HAN = re.compile("[\u3400-\u9fff]")


def find_espeak() -> str | None:
    # Its Windows installer does not add it to the path.
    installed = Path(os.environ.get("PROGRAMFILES", ""), "eSpeak NG", "espeak-ng.exe")
    found = installed.is_absolute() and installed.is_file()
    return shutil.which("espeak-ng") or (str(installed) if found else None)


class Espeak:
    name = "espeak"

    def __init__(self, program: str) -> None:
        self._program = program

    def speak(self, text: str) -> Sound:
        # In version 1.51 the plain voice "cmn" spells pinyin out in English.
        voice = "ja" if _KANA.search(text) else "cmn-latn-pinyin" if _HAN.search(text) else "en-us"
        # On Windows its standard output is in text mode, which corrupts sound, so it gets a file.
        with tempfile.TemporaryDirectory(prefix="bunraku-") as folder:
            done = subprocess.run(
                [self._program, "-v", f"{voice}+f3", "-b", "1", "-z", "-w", "out.wav", "--stdin"],
                # It would read what follows "[[" as phoneme codes.
                input=re.sub(r"\[(?=\[)", "[ ", text).encode(),
                capture_output=True,
                cwd=folder,
                timeout=_TIMEOUT_S,
                check=False,
            )
            if done.returncode:
                complaint = done.stderr.decode(errors="replace").strip()
                raise RuntimeError(f"espeak-ng ended with status {done.returncode}: {complaint}")
            return decode_sound(Path(folder, "out.wav").read_bytes())
