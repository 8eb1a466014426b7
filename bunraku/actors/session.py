"""Settle everything about a session that the log must hold before its first frame."""

import secrets

from attrs import frozen

from bunraku import __version__
from bunraku.events.inputs import SessionStarted, Versions
from bunraku.events.private import Private
from bunraku.language.rules import RULES_VERSION
from bunraku.motion.asset import NamedMotion
from bunraku.motion.limits import in_steps
from bunraku.motion.mixer import MIXER_VERSION, DeckSetup, Rig
from bunraku.motion.pose import CHANNELS, ONE
from bunraku.motion.primitives import PRIMITIVES_VERSION
from bunraku.motion.profile import USUAL_IDLE_ENERGY, Profile
from bunraku.motion.validation import VALIDATOR_VERSION
from bunraku.speech.voice import NO_VOICE, Voice

VERSIONS = Versions(
    __version__, RULES_VERSION, PRIMITIVES_VERSION, VALIDATOR_VERSION, MIXER_VERSION
)

_LIVELIEST = 2.0


@frozen(kw_only=True)
class Character:
    """Who performs. The built-in puppet has no rig."""

    profile: Profile = Profile()  # noqa: RUF009
    rig: Rig | None = None
    model_path: str | None = None
    repertoire: tuple[NamedMotion, ...] = ()
    voice: Voice | None = None


def new_session(
    character: Character, seed: int | None, intensity: float, audio_delay_ms: float = 0.0
) -> SessionStarted:
    profile = character.profile
    seed = secrets.randbelow(2**31) if seed is None else seed
    energy = (profile.preferred_idle_energy / USUAL_IDLE_ENERGY) ** 0.6
    limits = [profile.limit(channel) for channel in CHANNELS]
    deck = DeckSetup(
        seed=seed,
        liveliness=round(ONE * min(intensity * profile.intensity_scale * energy, _LIVELIEST)),
        speeds=tuple(in_steps(limit.speed, 1) for limit in limits),
        # Twice the whole range in a tick is as good as no limit.
        accelerations=tuple(
            in_steps(limit.acceleration, 2) if limit.acceleration else 4 * ONE for limit in limits
        ),
        rig=character.rig,
    )
    return SessionStarted(
        session_id=secrets.token_hex(6),
        seed=seed,
        intensity=intensity,
        voice=character.voice.name if character.voice else NO_VOICE,
        audio_delay_ms=audio_delay_ms,
        versions=VERSIONS,
        profile=profile,
        deck=deck,
        model_path=Private(character.model_path) if character.model_path else None,
        repertoire=character.repertoire,
    )
