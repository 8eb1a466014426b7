"""Trains the network of `bunraku.speech.mouth` on synthesized speech."""
