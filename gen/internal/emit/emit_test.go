package emit

import (
	"slices"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/config"
)

func TestTheTableHasEveryOutputOfTheConfiguration(t *testing.T) {
	var listed []string
	for _, output := range Outputs {
		for _, setting := range output.Settings {
			listed = append(listed, output.Key+"."+setting.Key)
		}
	}
	if want := config.OutputSettings(); !slices.Equal(listed, want) {
		t.Errorf("the table has %v, and the configuration %v", listed, want)
	}
}
