from kgctl.cli.text.shell import command_line


def test_a_suggested_command_is_quoted_for_its_platform():
    words = ["survey", "efficient NLP", "--home", r"C:\graph"]
    assert command_line(words, "win32") == r'survey "efficient NLP" --home C:\graph'
    assert command_line(words, "linux") == r"survey 'efficient NLP' --home 'C:\graph'"
