package validate

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// references loads what a chart's schema refers to, from the same places as the reader of its types.
type references struct {
	owner *Chart
	chart *helm.Chart
	// seen is the text of all schemas so far.
	seen []byte
}

// Load implements [jsonschema.URLLoader]. A schema that cannot be had, of which the reader has warned, allows anything.
func (r *references) Load(address string) (any, error) {
	var text []byte
	if strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://") {
		if file := r.owner.Fetch(address, diag.Pos{File: r.owner.Display}); file != nil {
			text = file.Data
		}
	} else if i := slices.IndexFunc(r.chart.Raw, func(f *common.File) bool { return "file:///"+f.Name == address }); i >= 0 {
		text = r.chart.Raw[i].Data
	}
	if document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text)); err == nil {
		r.seen = append(r.seen, text...)
		return document, nil
	}
	// The stand-in needs an empty schema at each place that a reference may point at.
	standIn := table{}
	for _, pointer := range regexp.MustCompile(`[^"]#/([^"]+)"`).FindAllSubmatch(r.seen, -1) {
		at := standIn
		for key := range strings.SplitSeq(string(pointer[1]), "/") {
			key = strings.NewReplacer("~1", "/", "~0", "~").Replace(key)
			if at[key] == nil {
				at[key] = table{}
			}
			at = at[key].(table)
		}
	}
	return standIn, nil
}
