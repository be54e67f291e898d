import pytest

from kgctl.web.rendering.templates import web_url

PATHS = ["/", "/api/stats", "/static/main.js", "/openapi.json", "/nowhere"]


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "127.0.0.1@other.example", ""])
def test_foreign_hosts_are_refused_everywhere(site, host):
    assert {site.get(path, headers={"Host": host}).status_code for path in PATHS} == {403}


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "[::1]:80"])
def test_loopback_names_pass_on_any_port_so_that_tunnels_work(site, host):
    assert site.get("/api/stats", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_other_sites_can_neither_read_nor_correct(site, headers):
    mechanism = site.get("/api/paper?id=names").json()["mechanisms"][0]["id"]
    assert site.get("/api/stats", headers=headers).status_code == 403
    assert site.post(f"/api/mechanisms/{mechanism}/reject", headers=headers).status_code == 403
    assert site.get("/api/corrections").json() == []


def test_a_shared_link_opens_from_another_site(site):
    followed = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert site.get("/?effect=BLEU", headers=followed).status_code == 200


@pytest.mark.parametrize("path", PATHS)
def test_every_reply_has_a_strict_policy(site, path):
    headers = site.get(path).headers
    sources = {word for rule in headers["Content-Security-Policy"].split(";") for word in rule.split()[1:]}
    assert sources == {"'none'", "'self'"}
    assert "Access-Control-Allow-Origin" not in headers


def test_the_stock_docs_pages_are_off(site):
    assert [site.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]


def test_a_huge_body_is_refused(site):
    assert site.patch("/api/paper/tasks?id=names", json={"note": "x" * 110_000}).status_code == 413


@pytest.mark.parametrize(
    "url",
    [
        "javascript:x",
        " javascript:x//http://a",
        "data:text/html,x",
        "//a.example",
        "file:///a",
        "http:x",
        None,
    ],
)
def test_only_web_addresses_are_linked(url):
    assert web_url(url) is None
    assert web_url("HTTPS://papers.example/a") == "HTTPS://papers.example/a"
