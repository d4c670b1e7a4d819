package golang

import (
	"os"
	"strings"
	"testing"
)

func TestAnSDKRequiresWhatItIsTestedWith(t *testing.T) {
	own, err := os.ReadFile("../../../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(goMod("example.com/sdk"))) {
		if (strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "go ")) && !strings.Contains(string(own), line) {
			t.Errorf("go.mod does not have %q", line)
		}
	}
}
