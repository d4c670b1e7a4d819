package gen_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

// generatePublished writes every output for inputs whose text tries to be markup, and returns the files.
func generatePublished(t *testing.T) map[string]string {
	archive, err := txtar.ParseFile("testdata/published.txtar")
	if err != nil {
		t.Fatal(err)
	}
	inputs, err := txtar.FS(archive)
	if t.Chdir(t.TempDir()); err != nil || os.CopyFS(".", inputs) != nil {
		t.Fatal("cannot unpack the inputs", err)
	}
	cfg, err := config.Load(config.FileName)
	if err == nil {
		_, err = gen.Generate(t.Context(), cfg, gen.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS("out"), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile("out/" + name)
			files[name] = string(data)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

func TestMetadataReachesEveryPackage(t *testing.T) {
	files := generatePublished(t)
	for _, output := range []string{"go", "nodejs", "python", "terraform", "docs"} {
		readme := files[output+"/README.md"]
		if files[output+"/LICENSE"] != "The terms.\n" || !strings.Contains(readme, "- Licence: MIT\n") || strings.Count(readme, `\<b\>`) != 1 || strings.Contains(readme, "<b>") {
			t.Errorf("%s lacks the licence or the description:\n%s", output, readme)
		}
	}
	type metadata struct {
		License, Homepage string
		Keywords          []string
	}
	for _, name := range []string{"nodejs/package.json", "schema.json"} {
		var got metadata
		err := json.Unmarshal([]byte(files[name]), &got)
		if diff := cmp.Diff(metadata{"MIT", "https://example.com/a_(b)", []string{"lights", `"sea"`}}, got); err != nil || diff != "" {
			t.Error(name, err, diff)
		}
	}
	wantText(t, files["nodejs/package.json"], `"git+https://example.com/lamp.git"`)
	const project = `license = "MIT"
authors = [{ name = "Harbour Team", email = "team@example.com" }]
keywords = ["lights", "\"sea\""]
urls.Homepage = "https://example.com/a_(b)"
`
	if got := files["python/pyproject.toml"]; !strings.Contains(got, project) {
		t.Errorf("got:\n%s", got)
	}
}

func TestTheReferenceIsASite(t *testing.T) {
	files := generatePublished(t)
	for page, want := range map[string][]string{
		"docs/README.md": {"go get example.com/lamp@v0.1.0", "[Lamp](example/v1/lamp.md)", "**Deprecated.**"},
		"docs/values.md": {"### Go", "### TypeScript", "### Python", "### Terraform", "### probe", "until you set `site`.", "Default: <code>\"&#123;&#123; .Release.Name }}\"</code>", "list of `core/v1.Toleration`"},
		"docs/example/v1/lamp.md": {
			"### spec.beam", "Type `LampSpecBeam`.", "**required**", "One of `\"on\"`, `\"off\"`.", "Maximum: 9", "Go: `XRay`",
			"See <code>a\\|b</code>, `mode` and \\![this](https://example.com/x).", "mode: \"on\"", `source = "./modules/example/v1/lamp"`,
		},
		"docs/example/v1beta1/lamp.md": {"v1beta1.NewLamp("},
	} {
		for _, part := range want {
			if !strings.Contains(files[page], part) {
				t.Errorf("%s lacks %s:\n%s", page, part, files[page])
			}
		}
	}
	link, outsideText := regexp.MustCompile(`[^\\]\]\(([^)#]*)#?([^)]*)\)`), regexp.MustCompile(`[^\\]<script|\{\{|\{%|(?m)^# Injected`)
	for page, text := range files {
		if !strings.HasPrefix(page, "docs/") {
			continue
		}
		if found := outsideText.FindString(text); found != "" {
			t.Errorf("%s has %q as markup", page, found)
		}
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := text
			if match[1] != "" {
				target = files[path.Join(path.Dir(page), match[1])]
			}
			if !strings.HasPrefix(match[1], "https://example.com/") && (target == "" || match[2] != "" && !strings.Contains(target, `id="`+match[2]+`"`)) {
				t.Errorf("%s has a dead link: %s", page, match[0])
			}
		}
	}
}
