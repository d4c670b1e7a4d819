package terraform_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/config"
)

// later holds values that are unknown until apply. Through JSON, even their types are.
const later = `
resource "terraform_data" "later" {
  input = { text = "late", none = null, tags = ["x"], owner = { name = "late" }, parts = [{ name = "late" }] }
}

locals {
  later = jsondecode(jsonencode(terraform_data.later.output))
}
`

func gadget(name, spec string) string {
	return fmt.Sprintf("module %q {\n  source = \"./modules/lab/v1/gadget\"\n  metadata = { name = %[1]q }\n  spec = %s\n  depends_on = [module.crds]\n}\n", name, spec)
}

func gadgetWorkspace(t *testing.T, main string) *workspace {
	w := newWorkspace(t)
	w.generate(".", &config.Config{Name: "lab", CRDs: []string{"testdata/gadgets.yaml"}})
	w.write("base.tf", later+"module \"crds\" {\n  source = \"./modules/crds\"\n}\n")
	w.write("main.tf", main)
	w.run(0, "init")
	return w
}

func TestMistakesFailThePlanAndNameTheirPath(t *testing.T) {
	t.Parallel()
	mistakes := [][2]string{
		{`{ mode = "fast", nte = "a" }`, `spec.nte: unknown field; did you mean "note"?`},
		{`{ mode = "Fast" }`, `spec.mode: must be one of "fast", "<slow>", ""`},
		{`{ mode = "fast", code = 303 }`, `spec.code: must be one of "301", "302"`},
		{`{ mode = "fast", size = 1.5 }`, "spec.size: must be of type integer"},
		{`{ mode = "fast", size = 101 }`, "spec.size: should be less than or equal to 100"},
		{`{ mode = "fast", serial = sensitive("hunter2") }`, "spec.serial: should match '^[A-Z]+$'"},
		{`{ mode = "fast", lit = true }`, "spec.lit: a lit gadget needs a note"},
		{`{ mode = "fast", ratio = "1" }`, "spec.ratio: must be of type number"},
		{`{ mode = "fast", lit = "true" }`, "spec.lit: must be of type boolean"},
		{`{ mode = "fast", port = true }`, "spec.port: must be of type integer or string"},
		{`{ mode = "fast", tags = "a" }`, "spec.tags: must be of type array"},
		{`{ mode = "fast", tags = ["a", null] }`, "spec.tags[1]: must be of type string"},
		{`{ mode = "fast", labels = { a = {} } }`, "spec.labels.a: must be of type string"},
		{`{ mode = "fast", owner = ["a"] }`, "spec.owner: must be of type object"},
		{`{ mode = "fast", parts = [{ name = "a" }, { name = null }] }`, "spec.parts[1].name: required field is missing"},
		{`{ mode = "fast", parts = toset([{ name = "a", pins = { p = { volt = 1 } } }]) }`, "spec.parts[0].pins.p.volt: unknown field"},
		{`{}`, "spec.mode: required field is missing"},
		{`null`, " spec: required field is missing"},
		{`"fast"`, " spec: must be of type object"},
		// Sensitive and unknown values must not hide a mistake, whether it is in them or beside them.
		{`sensitive({ mode = "fast", owner = { tokn = "hunter2" } })`, "spec.owner.tokn: unknown field"},
		{`{ mode = "fast", parts = [{ name = "a", pins = { q = { volts = sensitive("hunter2") } } }] }`, "spec.parts[0].pins.q.volts: must be of type number"},
		{`{ mode = "fast", noet = local.later.text }`, "spec.noet: unknown field"},
		{`{ mode = local.later.text, note = sensitive(["hunter2"]) }`, "spec.note: must be of type string"},
		{`{ mode = "fast", tags = local.later.tags, owner = local.later.owner, parts = [{ name = local.later.text, pins = { r = 1 } }] }`,
			"spec.parts[0].pins.r: must be of type object"},
		{`{ mode = "fast", parts = local.later.parts, owner = { namr = "a" } }`, "spec.owner.namr: unknown field"},
		{`{ mode = local.later.text, owner = { token = sensitive("!hunter2") } }`, "spec.owner: the token (redacted) is revoked"},
	}
	var main strings.Builder
	for i, mistake := range mistakes {
		main.WriteString(gadget(fmt.Sprint("case", i), mistake[0]))
	}
	main.WriteString("module \"nameless\" {\n  source = \"./modules/lab/v1/gadget\"\n  metadata = { nam = \"a\" }\n  spec = { mode = \"\" }\n}\n")
	output := gadgetWorkspace(t, main.String()).plan(invalid)
	for _, mistake := range mistakes {
		expectText(t, output, mistake[1])
	}
	expectText(t, output, "Gadget case0 is not valid with module.case0.crd2sdk_object.this", "metadata.nam: unknown field")
	expectHidden(t, output, "hunter2")
	if got := strings.Count(output, "\nError: "); got != len(mistakes)+1 {
		t.Errorf("%d errors for %d mistakes:\n%s", got, len(mistakes)+1, output)
	}
}

func TestWhatIsSent(t *testing.T) {
	t.Parallel()
	cases := []struct{ name, spec, want string }{
		{"unset", `{ mode = "<slow>", size = null, note = null, owner = { name = null }, unheardOf = null }`, `{"mode":"\u003cslow\u003e","owner":{},"size":7}`},
		{"zero", `{ mode = "", size = 0, ratio = 0, lit = false, note = "", tags = [], labels = {}, limit = "!!null" }`,
			`{"labels":{},"limit":null,"lit":false,"mode":"","note":"","ratio":0,"size":0,"tags":[]}`},
		{"text", `{ mode = "fast", note = "\"a\":null,} $${b}\n no ", tags = ["a,", ":null", "no", "010"], port = "80", extra = { a = [1, { b = 2.5 }] } }`,
			`{"extra":{"a":[1,{"b":2.5}]},"mode":"fast","note":"\"a\":null,} ${b}\n no ","port":"80","size":7,"tags":["a,",":null","no","010"]}`},
		{"unknown", `{ mode = "fast", note = local.later.text, tags = local.later.tags, parts = local.later.parts, owner = { token = sensitive("hunter2${local.later.text}") } }`,
			`{"mode":"fast","note":"late","owner":{"token":"hunter2late"},"parts":[{"name":"late"}],"size":7,"tags":["x"]}`},
		{"sensitive", `{ mode = "fast", note = "shown", owner = { token = sensitive("hunter2") }, parts = [{ name = sensitive("hunter2") }], labels = { "a.b" = sensitive("hunter2") }, extra = { a = { b = sensitive("hunter2") } } }`,
			`{"extra":{"a":{"b":"hunter2"}},"labels":{"a.b":"hunter2"},"mode":"fast","note":"shown","owner":{"token":"hunter2"},"parts":[{"name":"hunter2"}],"size":7}`},
		{"numbers", `{ mode = "fast", ratio = 0.1, big = 9007199254740993 }`, `{"big":9007199254740993,"mode":"fast","ratio":0.1,"size":7}`},
		{"computed", `{ mode = "fast", ratio = pow(2, 0.5) }`, `{"mode":"fast","ratio":1.4142135623730951,"size":7}`},
		// No rule may take an unknown for a value that breaks it.
		{"rules", `{ mode = "fast", lit = true, note = local.later.text, size = length(local.later.tags), serial = upper(local.later.text), link = { url = local.later.text, path = local.later.none } }`,
			`{"link":{"url":"late"},"lit":true,"mode":"fast","note":"late","serial":"LATE","size":1}`},
		{"dotted", `{ mode = "fast", "dotted.key" = sensitive("hunter2") }`, `{"dotted.key":"hunter2","mode":"fast","size":7}`},
		{"whole", `sensitive({ mode = "fast", note = "hunter2" })`, `{"mode":"fast","note":"hunter2","size":7}`},
	}
	var main strings.Builder
	for _, test := range cases {
		main.WriteString(gadget(test.name, test.spec))
	}
	w := gadgetWorkspace(t, strings.Replace(main.String(), "  spec =", "  count_value = 3\n  spec =", 1))
	output := w.apply()
	expectText(t, output, `note = "shown"`)
	for _, test := range cases {
		if got := w.cluster.Kubectl(t, "get", "gadget", test.name, "-o", "jsonpath={.spec}"); got != test.want {
			t.Errorf("%s: sent %s, want %s", test.name, got, test.want)
		}
	}
	if got := w.cluster.Kubectl(t, "get", "gadgets", "-o", "jsonpath={.items[*].count}"); got != "3" {
		t.Errorf("count is %q", got)
	}
	w.plan(noChanges)

	w.write("main.tf", strings.ReplaceAll(main.String(), "hunter2", "hunter3"))
	expectHidden(t, output+w.apply()+w.destroy(), "hunter")
}
