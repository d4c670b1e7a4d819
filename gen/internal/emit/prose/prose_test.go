package prose

import "testing"

func TestMarkdownStaysText(t *testing.T) {
	if got, want := Markdown("# <b>a</b> |\n[b](c) `d`"), "\\# \\<b\\>a\\</b\\> \\| \\[b\\](c) \\`d\\`"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := Code("a`|b"), "<code>a\\`\\|b</code>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
