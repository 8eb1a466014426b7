"""The speech engines. `bunraku.speech.voice` is the way in."""
