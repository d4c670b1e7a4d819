package gen

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
	"github.com/crd2sdk/crd2sdk/gen/internal/release"
	"github.com/crd2sdk/crd2sdk/internal/urltext"
	"github.com/crd2sdk/crd2sdk/internal/version"
)

// Initialized says what [Init] did.
type Initialized struct {
	// Files were written.
	Files []string
	// Notes say what was saved, or left out, that the user may not expect.
	Notes []string
}

// Init saves cfg, whose paths start at the working directory, as a new configuration file, and on request a
// GitHub Actions workflow that releases its SDKs. If cfg came from a file, it writes the workflow alone.
// It reads no input, overwrites nothing, and saves no credential from a URL.
func Init(cfg *config.Config, file string, workflow bool) (*Initialized, error) {
	if err := validateForOutput(cfg); err != nil {
		return nil, err
	}
	done := &Initialized{}
	var edits []release.Edit
	if cfg.File == "" {
		saved, err := done.portable(cfg, file)
		if err != nil {
			return nil, err
		}
		text, err := saved.Marshal()
		if err != nil {
			return nil, err
		}
		cfg, edits = saved, append(edits, release.Edit{Path: file, Data: text})
	}
	if workflow {
		edit, err := done.workflowFor(cfg)
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	for _, edit := range edits {
		if _, err := os.Lstat(edit.Path); err == nil {
			return nil, fmt.Errorf("%s exists already; edit it, or delete it first", edit.Path)
		}
		done.Files = append(done.Files, edit.Path)
	}
	return done, release.Apply(edits, func() error { return nil })
}

// portable returns a copy of cfg that is fit to commit as file.
func (i *Initialized) portable(cfg *config.Config, file string) (*config.Config, error) {
	c := *cfg
	c.File, c.Version = file, cfg.SDKVersion()
	c.CRDs, c.Chart.Values = slices.Clone(c.CRDs), slices.Clone(c.Chart.Values)
	refs := []*string{&c.Chart.Repo}
	if config.IsURL(c.Chart.Ref) || !c.Chart.IsRemote() && c.Chart.Module == "" {
		refs = append(refs, &c.Chart.Ref)
	}
	for _, list := range [][]string{c.CRDs, c.Chart.Values} {
		for n := range list {
			refs = append(refs, &list[n])
		}
	}
	var diags diag.List
	for _, ref := range append(refs, c.Outputs()...) {
		if *ref != "" && config.IsPath(*ref) {
			*ref = paths.Relative(filepath.Dir(file), *ref)
			continue
		}
		stored, err := source.Storable(*ref)
		if diags.Add(err); stored != *ref {
			i.Notes = append(i.Notes, fmt.Sprintf("left the credentials out of %s; give them with `helm repo add` or `helm registry login`, "+
				"or write variables in their place, as in https://user:${TOKEN}@host", urltext.Public(stored)))
		}
		*ref = stored
	}
	if c.Chart.IsRemote() && !cfg.Chart.IsRemote() {
		c.Chart.Ref = "./" + c.Chart.Ref // A bare word would be a name in the repository.
	}
	for _, set := range c.Chart.Set {
		key, _, _ := strings.Cut(set, "=")
		i.Notes = append(i.Notes, fmt.Sprintf("saved the value of --set %s in %s; if it is a secret, put a placeholder there before you commit", key, file))
	}
	return &c, diags.Err()
}

func (i *Initialized) workflowFor(cfg *config.Config) (release.Edit, error) {
	root := paths.RepositoryRoot(cfg.Resolve("."))
	workflow := release.Workflow{Name: cfg.Name, Generator: version.String(), Config: paths.Relative(root, cfg.File)}
	if cfg.InList() {
		workflow.Name = "sdks"
	}
	i.Notes = append(i.Notes, "the workflow builds crd2sdk from its sources; set the repository's variable CRD2SDK_SOURCE to the git URL of those")
	text, err := workflow.Text()
	return release.Edit{Path: filepath.FromSlash(paths.Relative(".", filepath.Join(root, workflow.Path()))), Data: text}, err
}
