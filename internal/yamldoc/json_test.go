package yamldoc

import (
	"bytes"
	"encoding/json"
	"testing"
)

func FuzzTextIsWrittenAsByEncodingJSON(f *testing.F) {
	for _, seed := range []string{"", "a \"b\"\n<c>", "a\"\\", "\n\t", "\"é\u2028\x7f\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var want bytes.Buffer
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		if err, got := encoder.Encode(text), string(JSON(String(text)))+"\n"; err != nil || got != want.String() {
			t.Errorf("got %s, want %s (%v)", got, want.String(), err)
		}
	})
}
