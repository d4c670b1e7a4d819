package decide

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const name = "kettles.tea.test"

var own, other = ReleaseID{"ns", "tea"}, ReleaseID{"ns", "other"}

func parse(t *testing.T, text string) *CRD {
	t.Helper()
	c, err := ParseCRD([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// kettles is a kept CRD whose spec has the given fields.
func kettles(t *testing.T, fields ...string) *CRD {
	for i, field := range fields {
		fields[i] = fmt.Sprintf("%q: {}", field)
	}
	return parse(t, `{"metadata": {"name": "`+name+`", "uid": "u", "annotations": {"helm.sh/resource-policy": "keep"}}, "spec": {"names": {"kind": "Kettle"},
		"versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"properties": {"spec": {"properties": {`+strings.Join(fields, ",")+`}}}}}}]}}`)
}

func changed(c *CRD, change func(*Metadata)) *CRD {
	change(&c.Metadata)
	return c
}

func unkept(c *CRD) *CRD { return changed(c, func(m *Metadata) { delete(m.Annotations, KeepKey) }) }

func writtenBy(manager string, c *CRD) *CRD {
	return changed(c, func(m *Metadata) {
		m.ManagedFields = []managedFields{{manager, fieldSet{"f:spec": {"f:versions": {}}}}}
	})
}

func ownedBy(id ReleaseID, c *CRD) *CRD {
	return changed(c, func(m *Metadata) {
		m.Labels, _ = id.Marks()
		m.Annotations[releaseNameKey], m.Annotations[releaseNamespaceKey] = id.Name, id.Namespace
	})
}

// situation is the arguments of Decide, with a wanted release at chart version 2.0.0.
type situation struct {
	Intent
	Memory
	Cluster
	want *Wanted
}

func (s *situation) has(c *CRD) { s.Cluster.CRDs[name] = c }

func (s *situation) wrote(version string, c *CRD) {
	s.Memory.CRDs = map[string]Written{name: {Versions: Versions{Chart: version}, Outline: digest(c.Outline)}}
	s.has(c)
}

func (s *situation) finds(id ReleaseID, version, status string) *Release {
	s.Releases[id] = &Release{ID: id, Revision: 1, Deployed: 1, Status: status, Chart: "tea", Version: version}
	return s.Releases[id]
}

func (s *situation) runs(id ReleaseID, version string) *Release {
	s.Memory.Release = &id
	return s.finds(id, version, "deployed")
}

// spell gives the managers of a decision's patches, how its release starts, and its notes; or the refusal.
func spell(d *Decision, err error) string {
	if err != nil {
		return "refused: " + err.Error()
	}
	words := []string{"ok:"}
	for _, p := range d.Patches {
		words = append(words, p.Manager)
	}
	for word, on := range map[string]bool{"reuse": d.Start.ReuseName && d.Start.EndPending == nil, "take-over": d.Start.TakeOver, "end-pending": d.Start.EndPending != nil} {
		if on {
			words = append(words, word)
		}
	}
	return strings.Join(append(words, d.Notes...), " ") + "."
}

func TestDecide(t *testing.T) {
	k := func(fields ...string) *CRD { return kettles(t, fields...) }
	for title, c := range map[string]struct {
		applied, rendered *CRD
		given             func(*situation)
		want              string
	}{
		"missing":                    {k("a"), nil, func(*situation) {}, "ok: crd2sdk."},
		"the same":                   {k("a"), nil, func(s *situation) { s.has(k("a")) }, "ok:."},
		"the same but not kept":      {k("a"), nil, func(s *situation) { s.has(unkept(k("a"))) }, "ok: crd2sdk."},
		"older":                      {k("a", "b"), nil, func(s *situation) { s.has(k("a")) }, "ok: crd2sdk."},
		"newer":                      {k("a"), nil, func(s *situation) { s.has(k("a", "b")) }, "ok: CRD kettles.tea.test stays as it is"},
		"diverged":                   {k("a"), nil, func(s *situation) { s.has(k("b")) }, "refused: CRD kettles.tea.test in the cluster has v1 .spec.b,"},
		"diverged and overwritten":   {k("a"), nil, func(s *situation) { s.has(k("b")); s.Overwrite = []string{"*.tea.test"} }, "ok: crd2sdk."},
		"own, from an older chart":   {k("a"), nil, func(s *situation) { s.wrote("1.0.0", k("b")) }, "ok: crd2sdk."},
		"own, from the same version": {k("a"), nil, func(s *situation) { s.wrote("2.0.0", k("b")) }, "refused: CRD"},
		"own, from a newer chart":    {k("a"), nil, func(s *situation) { s.wrote("3.0.0", k("b")) }, "refused: CRD"},
		"own, and changed since":     {k("a"), nil, func(s *situation) { s.wrote("1.0.0", k("b")); s.has(k("b", "c")) }, "refused: CRD"},
		"own, rolled back":           {k("a"), nil, func(s *situation) { s.wrote("3.0.0", k("b")); s.want.VersionAsked = true }, "ok: crd2sdk going back"},
		"theirs, rolled back":        {k("a"), nil, func(s *situation) { s.has(k("b")); s.want.VersionAsked = true }, "refused: CRD"},
		"patched with no record": {k("a"), nil, func(s *situation) {
			s.has(writtenBy(applyManager, k("b")))
			s.runs(own, "1.0.0")
			s.Patched = []string{name}
		}, "ok: crd2sdk."},
		"patched, and applied by hand since": {k("a"), nil, func(s *situation) {
			s.has(writtenBy("kubectl", k("b")))
			s.runs(own, "1.0.0")
			s.Patched = []string{name}
		}, "refused: CRD"},
		"another resource's": {k("a"), nil, func(s *situation) { s.has(k("a")); s.Deleters = map[string]string{"u": "urn"} }, "refused: CRD kettles.tea.test is also the resource urn"},

		"rendered, missing":            {nil, k("a"), func(*situation) {}, "ok:."},
		"rendered, by hand":            {nil, k("a"), func(s *situation) { s.has(k("a")) }, "ok: crd2sdk-adopt."},
		"rendered, newer":              {nil, k("a"), func(s *situation) { s.has(k("a", "b")) }, "refused: CRD"},
		"rendered, by a release gone":  {nil, k("a"), func(s *situation) { s.has(ownedBy(own, writtenBy("helm", k("a", "b")))) }, "refused: CRD"},
		"rendered, by its own release": {nil, k("a"), func(s *situation) { s.has(ownedBy(own, writtenBy("helm", k("b")))); s.runs(own, "1.0.0") }, "ok:."},
		"rendered, then by hand":       {nil, k("a"), func(s *situation) { s.has(ownedBy(own, writtenBy("kubectl", k("b")))); s.runs(own, "1.0.0") }, "refused: CRD"},
		"rendered, another release's":  {nil, k("a"), func(s *situation) { s.has(ownedBy(other, k("a"))); s.Installed[other] = true }, "refused: CRD kettles.tea.test belongs"},
		"rendered, not kept":           {nil, unkept(k("a")), func(*situation) {}, "refused: the chart has no keep policy"},
		"rendered, not kept by choice": {nil, unkept(k("a")), func(s *situation) { s.want.KeepOff = true }, "ok:."},

		"dropped by the chart": {nil, nil, func(s *situation) { s.has(unkept(k("a"))); s.runs(own, "1.0.0").Unkept = []string{name} }, "ok: crd2sdk-keep."},
		"switched off": {nil, nil, func(s *situation) {
			s.has(unkept(k("a")))
			s.runs(own, "1.0.0").Unkept, s.want.KnownCRDs = []string{name}, []string{name}
		}, "refused: CRD kettles.tea.test is switched off"},

		"downgrade":             {nil, nil, func(s *situation) { s.runs(own, "v3.0.0") }, "refused: the cluster runs chart tea v3.0.0"},
		"move":                  {nil, nil, func(s *situation) { s.runs(other, "2.0.0") }, "ok:."},
		"move with a hook":      {nil, nil, func(s *situation) { s.runs(other, "2.0.0").DeleteHooks = []string{"Job wipe"} }, "refused: moving"},
		"move with unkept CRDs": {nil, nil, func(s *situation) { s.runs(other, "2.0.0").Unkept = []string{name} }, "refused: moving"},
		"move onto another":     {nil, nil, func(s *situation) { s.runs(other, "2.0.0"); s.finds(own, "2.0.0", "deployed"); s.want.Adopt = true }, "refused: the release cannot move"},
		"name in use":           {nil, nil, func(s *situation) { s.finds(own, "2.0.0", "deployed"); s.Interrupted = true }, "refused: the cluster already has"},
		"adopted":               {nil, nil, func(s *situation) { s.finds(own, "1.0.0", "deployed"); s.want.Adopt = true }, "ok: take-over."},
		"adopted, other chart":  {nil, nil, func(s *situation) { s.finds(own, "1.0.0", "deployed").Chart, s.want.Adopt = "coffee", true }, "refused: the Helm release ns/tea is of chart coffee"},
		"adopted, less a value": {nil, nil, func(s *situation) {
			s.finds(own, "1.0.0", "deployed").Values = ParseYAML([]byte("{a: {b: 1}, c: {d: 1}}"))
			s.want.Adopt, s.want.Values = true, [][]string{{"a"}, {"c", "e"}}
		}, "refused: the Helm release ns/tea has values that the program does not set, and would lose them: c.d."},
		"uninstalled":    {nil, nil, func(s *situation) { s.finds(own, "3.0.0", "uninstalled") }, "ok: reuse."},
		"killed install": {nil, nil, func(s *situation) { s.finds(own, "2.0.0", "pending-install").Deployed, s.Interrupted = 0, true }, "ok: end-pending"},
		"move onto a failed install": {nil, nil, func(s *situation) {
			s.runs(other, "2.0.0")
			s.finds(own, "2.0.0", "failed").Deployed, s.Interrupted = 0, true
		}, "refused: the release cannot move"},
		"someone else's install": {nil, nil, func(s *situation) { s.finds(own, "2.0.0", "pending-install").Deployed = 0 }, "refused: the cluster already has"},
		"killed upgrade":         {nil, nil, func(s *situation) { s.runs(own, "1.0.0").Status = "pending-upgrade" }, "refused: the Helm release ns/tea is pending-upgrade"},
	} {
		t.Run(title, func(t *testing.T) {
			s := &situation{
				Cluster: Cluster{Releases: map[ReleaseID]*Release{}, CRDs: map[string]*CRD{}, Installed: map[ReleaseID]bool{}},
				want:    &Wanted{ID: own, Chart: "tea"},
			}
			s.Intent = Intent{Release: s.want, Versions: Versions{Chart: "2.0.0"}}
			if c.applied != nil {
				s.Applied = []*CRD{c.applied}
			} else if c.rendered != nil {
				s.Rendered = []*CRD{c.rendered}
			}
			c.given(s)
			got := spell(Decide(s.Intent, s.Memory, s.Cluster))
			if !strings.HasPrefix(got, c.want) {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
			if read := CRDsToRead(s.Intent, s.Memory, s.Cluster); slices.Contains(read, name) != (c.applied != nil || c.rendered != nil || s.Cluster.CRDs[name] != nil) {
				t.Errorf("it would read %v", read)
			}
		})
	}
}

func outline(t *testing.T, spec string) (o Outline) {
	t.Helper()
	if err := json.Unmarshal([]byte(`[{"name": "v1", "served": true, "schema": {"openAPIV3Schema": {"properties": {"spec": `+spec+`}}}}]`), &o); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestBeyond(t *testing.T) {
	const open = `{"x-kubernetes-preserve-unknown-fields": true}`
	for _, c := range [][3]string{
		{`{"properties": {"a": {"properties": {"b": {}}}}}`, `{}`, "[v1 .spec.a]"},
		{`{"properties": {"a": {"properties": {"b": {}}}}}`, open, "[]"},
		{open, `{"properties": {"a": {}}}`, "[v1 .spec.*]"},
		{open, `{"x-kubernetes-preserve-unknown-fields": true, "properties": {"a": {"type": "object"}, "b": {"type": "string"}}}`, "[v1 .spec.a.*]"},
		{`{"items": {"properties": {"a": {}}}}`, `{"items": {}}`, "[v1 .spec[].a]"},
		{`{"additionalProperties": {"properties": {"a": {}}}}`, `{"additionalProperties": {}}`, "[v1 .spec.*.a]"},
		{`{"additionalProperties": {}}`, `{"properties": {"a": {}}}`, "[v1 .spec.*]"},
		{`{"additionalProperties": true}`, `{"additionalProperties": true}`, "[]"},
		{`{"properties": {"a": {}}}`, `{"additionalProperties": {}}`, "[]"},
		{`{"enum": ["a", "b"]}`, `{"enum": ["a"]}`, "[v1 .spec=b]"},
		{`{"enum": ["a", "b"]}`, `{}`, "[]"},
	} {
		if got := fmt.Sprint(outline(t, c[0]).Beyond(outline(t, c[1]))); got != c[2] {
			t.Errorf("%s beyond %s: %s, want %s", c[0], c[1], got, c[2])
		}
	}
	if got := fmt.Sprint(outline(t, open).Beyond(Outline{{Name: "v1"}})); got != "[the version v1]" {
		t.Errorf("beyond one that is not served: %s", got)
	}
}

// Whatever one outline stores, so does another that it has nothing beyond.
func TestNothingBeyondMeansNothingPruned(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := []string{"a", "b"}
	var schema func(depth int) *Schema
	schema = func(depth int) *Schema {
		s := &Schema{Type: "object", Open: random.IntN(5) == 0, Properties: map[string]*Schema{}}
		if depth > 0 && random.IntN(4) == 0 {
			s.Entries = (*entries)(schema(depth - 1))
			return s
		}
		for _, key := range keys {
			if depth > 0 && random.IntN(3) > 0 {
				s.Properties[key] = schema(depth - 1)
			}
		}
		return s
	}
	var value func(depth int) any
	value = func(depth int) any {
		object := map[string]any{}
		for _, key := range append(keys, "c") {
			if depth > 0 && random.IntN(3) == 0 {
				object[key] = value(depth - 1)
			}
		}
		return object
	}
	covered := 0
	for range 20000 {
		live, ours, object := schema(2), schema(2), value(3)
		if len(live.beyond(ours, "")) > 0 || !live.stores(object) {
			continue
		}
		if covered++; !ours.stores(object) {
			texts, _ := json.Marshal([]any{live, ours, object})
			t.Fatalf("live, ours, and what is pruned: %s", texts)
		}
	}
	if covered < 500 {
		t.Errorf("only %d cases had nothing beyond", covered)
	}
}
