"""Time a click in the playground: python benchmarks/playground.py NETWORK [--clicks N] [--seed N]

A click is timed in a real Chromium, from the event until the new picture has been painted.
Each sets evidence on a variable, with the last few clicks' evidence still in place.
"""

import random
import shutil
import statistics
import subprocess
import sys
import time

import click
from playwright.sync_api import sync_playwright

KEPT = 5  # pieces of evidence

TIMED_CLICK = """row => new Promise(resolve => {
  const start = performance.now();
  const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  new MutationObserver((_, observer) => { observer.disconnect(); painted(); })
    .observe(document.getElementById("picture"), { childList: true, subtree: true });
  row.dispatchEvent(new MouseEvent("click", { bubbles: true }));
})"""


def time_clicks(page, clicks, draw):
    """Only states that still have a bar are clicked, so that the evidence stays possible."""
    for _ in range(clicks):
        if page.locator(".observed").count() == KEPT:
            page.locator('.state[aria-pressed="true"]').first.evaluate(TIMED_CLICK)
        rows = page.locator(".node:not(.observed) .state:has(.bar)")
        yield rows.nth(draw.randrange(rows.count())).evaluate(TIMED_CLICK)
        if problem := page.locator("#picture-problems").inner_text():
            raise click.ClickException(problem)


@click.command(help=__doc__)
@click.argument("network")
@click.option("--clicks", default=40)
@click.option("--seed", default=0)
def main(network, clicks, seed):
    command = [sys.executable, "-m", "ppl", "serve", network, "--no-browser", "--port", "0"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(server.stdout.readline().strip())
                page.locator("#picture svg").wait_for()
                print(f"from the command to the first picture: {time.perf_counter() - start:.1f} s")
                times = list(time_clicks(page, clicks, random.Random(seed)))
            finally:
                server.terminate()
    print(f"{clicks} clicks: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
