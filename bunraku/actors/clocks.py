"""The two ways to drive a stage: a script on a virtual clock, or live in real time."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable

import trio

from bunraku.actors.stage import Arrival, Stage
from bunraku.events.decisions import SoundRequested
from bunraku.events.inputs import StallNoticed
from bunraku.motion.ticks import TICKS_PER_SECOND, to_ms

_MOST_TICKS_AT_ONCE = 600
_SETTLING_TICKS = 10
_MOST_UNWRITTEN_ENTRIES = 2000
_STALL_S = 1.0


def real_wall_ms(tick: int = 0) -> int:
    return time.time_ns() // 1_000_000


def virtual_wall_ms() -> Callable[[int], int]:
    """A script is dated as if it had begun now and run in real time."""
    start_ms = real_wall_ms()
    return lambda tick: start_ms + round(to_ms(tick))


async def run_script(stage: Stage, script: Iterable[tuple[int, Arrival]]) -> None:
    """`script` is in order of ticks. Time stands still during slow work, so runs are repeatable."""
    coming = deque(script)

    async def finish_slow_work() -> None:
        while stage.requests:
            for arrival in await stage.listen(stage.requests.popleft(), math.inf):
                await stage.submit(arrival)

    while True:
        await stage.wake()
        await finish_slow_work()
        while coming and coming[0][0] <= stage.tick and not stage.ended:
            await stage.submit(coming.popleft()[1])
            await finish_slow_work()
        if stage.ended or (not coming and stage.conductor.settled):
            return
        waiting = coming or stage.conductor.busy
        horizon = stage.tick + (_MOST_TICKS_AT_ONCE if waiting else _SETTLING_TICKS)
        next_input = coming[0][0] if coming else horizon
        stage.mix(min(stage.conductor.next_due, next_input, horizon) - stage.tick)
        await trio.lowlevel.checkpoint()
        await stage.journal.caught_up(slack=_MOST_UNWRITTEN_ENTRIES)


async def run_live(
    stage: Stage, arrivals: trio.MemoryReceiveChannel[Arrival], voice_deadline_s: float = 10.0
) -> None:
    """Until an `EndRequested` arrives. Every tick is mixed, late ones in a burst."""
    results: deque[Arrival] = deque()

    async def work(request: SoundRequested) -> None:
        deadline_s = math.inf if request.recorded else voice_deadline_s
        results.extend(await stage.listen(request, deadline_s))

    async with trio.open_nursery() as workers:
        origin = trio.current_time()
        while True:
            await stage.wake()
            late_s = trio.current_time() - origin - stage.tick / TICKS_PER_SECOND
            if late_s > _STALL_S:
                origin += late_s
                await stage.submit(Arrival(StallNoticed(round(late_s * 1000))))
            results.extend(
                arrivals.receive_nowait() for _ in range(arrivals.statistics().current_buffer_used)
            )
            while results and not stage.ended:
                await stage.submit(results.popleft())
            if stage.ended:
                break
            while stage.requests:
                workers.start_soon(work, stage.requests.popleft())
            stage.mix(1)
            await trio.sleep_until(origin + stage.tick / TICKS_PER_SECOND)
        workers.cancel_scope.cancel()
