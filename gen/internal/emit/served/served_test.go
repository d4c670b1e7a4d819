package served

import (
	"testing"

	"github.com/crd2sdk/crd2sdk/templates/go/gate"
)

func TestWordsAreTheGates(t *testing.T) {
	if HookPrefix != gate.HookPrefix || DeadlineKey != gate.DeadlineKey {
		t.Errorf("the gate has %q and %q", gate.HookPrefix, gate.DeadlineKey)
	}
}
