import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

RADAR = """var Musuh, Alarm
prior Musuh <0.01, 0.99>
cpt Alarm | Musuh {
  T: <0.95, 0.05>
  F: <0.03, 0.97>
}
query P(Musuh | Alarm)
"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not path:
        (pytest.fail if os.environ.get("PPL_REQUIRE_BROWSER") == "1" else pytest.skip)("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("served") / "tugas.ppl"


@pytest.fixture(scope="module")
def address(browser, serve, file):
    file.write_text(RADAR)
    with serve(file) as address:
        yield address


@pytest.fixture
def page(browser, address, file):
    """Also checks that no script fails, and that nothing is fetched from elsewhere."""
    file.write_text(RADAR)
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        page.goto(address)
        expect(page.locator("#picture")).to_contain_text("3.9%")
        yield page
    assert not faults


def state(page, name):
    return page.get_by_role("button", name=name)


def test_type_a_model_see_an_error_fix_it_and_click_evidence(page):
    page.locator("textarea").fill(RADAR.replace("0.05>", "0.15>"))
    expect(page.locator("#problems")).to_contain_text("1.1")
    assert "".join(page.locator(".colours .error").all_inner_texts()) == "<0.95, 0.15>"
    expect(page.locator("#cards")).to_be_hidden()

    page.get_by_role("button", name="line 4").click()
    for key in ["End", *["Backspace"] * 3, "0", "5", ">"]:
        page.keyboard.press(key)
    expect(page.locator("#problems")).to_be_empty()
    expect(page.locator("#cards")).to_contain_text("0.2423 (95/392)")

    state(page, "Alarm = T:").click()
    expect(state(page, "Musuh = T:")).to_contain_text("24.2%")
    state(page, "Alarm = T:").click()
    expect(state(page, "Musuh = T:")).to_contain_text("1.0%")

    page.get_by_text("Worked solution").click()
    expect(page.locator("#cards .working")).to_contain_text("0.0392")


def test_the_keyboard_alone_sets_evidence_and_asks_for_the_working(page):
    page.locator("#save-picture").focus()
    for key in ["Tab", "ArrowRight", "ArrowDown", "Space"]:
        page.keyboard.press(key)
    expect(state(page, "Alarm = T:")).to_have_attribute("aria-pressed", "true")
    expect(state(page, "Alarm = T:")).to_be_focused()
    for key in ["ArrowLeft", "ArrowLeft", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#target h3").first).to_contain_text("Musuh | Alarm=T")
    expect(page.locator("#target .working")).to_contain_text("0.0095")


def test_a_click_replaces_only_the_nodes_that_change(page):
    page.locator("textarea").fill(RADAR + "P(Hujan) = 0.3")
    untouched = state(page, "Hujan = T:").element_handle()
    state(page, "Alarm = T:").click()
    expect(state(page, "Musuh = T:")).to_contain_text("24.2%")
    assert untouched.evaluate("row => row.isConnected")
    expect(page.locator('#picture [tabindex="0"]')).to_have_count(1)


def test_a_second_tab_follows_the_draft_and_keeps_its_own_evidence(page):
    other = page.context.new_page()
    other.goto(page.url)
    page.locator("textarea").fill(RADAR.replace("0.01, 0.99", "0.5, 0.5"))
    state(page, "Alarm = T:").click()
    expect(state(page, "Musuh = T:")).to_contain_text("96.9%")
    expect(state(other, "Musuh = T:")).to_contain_text("50.0%")


def test_work_survives_an_example_a_reload_and_a_change_on_disk(page, file):
    editor, picker, draft = page.locator("textarea"), page.locator("#documents"), "P(Hujan) = 0,25\n"
    editor.fill(draft)
    picker.select_option(index=2)
    expect(editor).not_to_have_value(draft)
    picker.select_option(index=0)
    page.reload()
    expect(editor).to_have_value(draft)

    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert (download.value.suggested_filename, download.value.path().read_text()) == ("tugas.ppl", draft)
    assert file.read_text() == RADAR

    file.write_text("P(New) = 0.5")
    page.reload()
    expect(editor).to_have_value("P(New) = 0.5")
    picker.select_option(index=picker.locator("option").count() - 1)
    expect(editor).to_have_value(draft)


def test_names_stay_text_and_a_phone_needs_no_sideways_scrolling(page, file):
    name = "</script><img src=x onerror=alert(1)>"
    file.write_text(f'var "{name}" <"<b>", b>\nprior "{name}" uniform\nquery "{name}"')
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(page.url + "?lang=id")
    page.locator(".state").first.click()
    page.locator("summary").click()
    expect(page.locator(".chip")).to_have_text(f"{name} = <b>")
    expect(page.locator(".working")).to_contain_text(name)
    expect(page.locator("img, b")).to_have_count(0)
    expect(page.locator("html")).to_have_attribute("lang", "id")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
