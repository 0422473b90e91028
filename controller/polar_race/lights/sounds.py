"""What the buzzer plays. Notes last whole tenths of a second, since they are set once a frame."""

from polar_race.lights.beats import beat_at
from polar_race.lights.scene import Scene

NOTE = 0.1  # seconds
# Hz, within the buzzer's 220 to 880. A rest is 0.
TUNES = {
    # beats
    "roll": (392,),
    "start": (392, 523, 659),
    "tie": (440, 0, 440),
    "hop": (659,),
    "hazard": (466, 330, 466, 330),
    "rose": (587, 698),
    "gust": (330, 392, 466, 554, 659, 784),
    "push": (262, 784),
    "blocked": (233, 0, 233),
    "missed": (392, 392, 330, 330, 262, 262),
    "crush": (880, 740, 622, 523, 440, 370, 311, 262, 220, 220, 220),
    "win": (523, 659, 784, 784, 0, 659, 784, 784, 880, 880, 880, 880),
    # prompts, once the beats are over; a plain roll has none
    "spin": (587, 740, 880, 740),
    "wind-roll": (587, 0, 587, 440),
    # cues
    "yes": (523, 784),
    "no": (220, 220, 220),
    "undo": (523, 392),
    "spin-again": (740, 587, 0, 740, 587),
    "fault": (440, 311, 220, 0, 220),
    "find": (880, 0, 0, 0, 0, 880, 0, 0, 0, 0, 880),
    "knock": (659, 659, 523, 523, 523),
}


def tone(scene: Scene, now: float) -> int:
    if scene.mute:
        return 0
    if scene.cue and 0 <= now - scene.cue.at < NOTE * len(TUNES[scene.cue.name]):
        return _note(scene.cue.name, now - scene.cue.at)
    seconds = (now - scene.since) * scene.speed
    if beat := beat_at(scene.timeline, seconds):
        return _note(beat.kind, seconds - beat.start)
    if scene.animated and scene.ask in ("spin", "wind-roll"):
        return _note(scene.ask, now - scene.settles_at)
    return 0


def _note(name: str, seconds: float) -> int:
    index = int(seconds / NOTE)
    return TUNES[name][index] if 0 <= index < len(TUNES[name]) else 0
