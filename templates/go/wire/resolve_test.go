package wire

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func TestIntegersAreExactOrRefused(t *testing.T) {
	for number, exact := range map[int]bool{1 << 53: true, -1 << 53: true, 1<<53 + 1: false, -1<<53 - 1: false, 1<<63 - 1: false} {
		for _, input := range []pulumi.Input{pulumi.Int(number), pulumi.Int(number).ToIntOutput()} {
			_, _, err := Resolve(t.Context(), pulumi.Map{"spec": pulumi.Map{"size": input}})
			if exact != (err == nil) || err != nil && !strings.HasPrefix(err.Error(), "spec: size: the integer is beyond") {
				t.Errorf("%d: %v", number, err)
			}
		}
	}
}
