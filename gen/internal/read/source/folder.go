package source

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	"helm.sh/helm/v4/pkg/ignore"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
)

// PrivateFile is a file of a chart on disk that the user may not mean to ship.
type PrivateFile struct {
	// Name is below the chart's folder.
	Name   string
	Data   []byte
	Reason Reason
}

// Reason is why a file is private. It completes "the file".
type Reason string

// The reasons.
const (
	ValuesOfThisRun        Reason = "is a values file of this run"
	Hidden                 Reason = "is hidden"
	LinkOutOfTheRepository Reason = "is a link out of the repository"
	LinkOutOfTheChart      Reason = "is a link out of the chart"
)

// chartFolder reads a chart's folder as Helm does, less git's data and all that crd2sdk keeps there.
type chartFolder struct {
	reader *Reader
	// root has its links resolved.
	root   string
	rules  *ignore.Rules
	budget *archive.BudgetedReader
	// generated are the names of an SDK whose output is the chart's folder itself.
	generated []string
	// converted says that git has given the checkout Windows line endings, as Chart.yaml shows.
	converted bool

	files   []*archive.BufferedFile
	private []PrivateFile
}

func (r *Reader) readChartFolder(dir string) (f *chartFolder, err error) {
	f = &chartFolder{reader: r, rules: ignore.Empty(), budget: archive.NewBudgetedReader(archive.MaxDecompressedChartSize), generated: fileset.Recorded(dir)}
	if f.root, err = filepath.EvalSymlinks(paths.Abs(dir)); err != nil {
		return nil, err
	}
	if rules, err := ignore.ParseFile(filepath.Join(dir, ignore.HelmIgnore)); err == nil {
		f.rules = rules
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f.rules.AddDefaults()
	about, _ := os.ReadFile(filepath.Join(dir, "Chart.yaml")) // The walk reports a failure.
	f.converted = bytes.Contains(about, []byte("\r\n"))
	return f, f.walk(dir, "", []string{f.root})
}

// walk reads the folder at dir, which the chart calls prefix. above has the real paths of the folders on the way.
func (f *chartFolder) walk(dir, prefix string, above []string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name, onDisk := path.Join(prefix, entry.Name()), filepath.Join(dir, entry.Name())
		if entry.Name() == ".git" || f.reader.isOutput(onDisk) || slices.Contains(f.generated, name) {
			continue
		}
		target := filepath.Join(above[len(above)-1], entry.Name())
		if entry.Type() == fs.ModeSymlink {
			if target, err = filepath.EvalSymlinks(target); err != nil {
				if link, _ := entry.Info(); link != nil && f.rules.Ignore(name, link) {
					continue
				}
				return fmt.Errorf("%s is a link that leads nowhere", name)
			}
		}
		switch info, err := os.Stat(target); {
		case err != nil:
			return err
		case f.rules.Ignore(name, info), info.IsDir() && (slices.Contains(above, target) || len(fileset.Recorded(target)) > 0):
		case info.IsDir():
			if err := f.walk(onDisk, name, append(slices.Clip(above), target)); err != nil {
				return err
			}
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s is neither a file nor a folder; list it in .helmignore", name)
		default:
			if err := f.add(name, target, info); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

func (f *chartFolder) add(name, target string, info fs.FileInfo) error {
	data, err := f.budget.ReadFileWithBudget(target, info.Size())
	if err != nil {
		return err
	}
	data = f.asCommitted(name, bytes.TrimPrefix(data, []byte("\ufeff")))
	f.files = append(f.files, &archive.BufferedFile{Name: name, Data: data})
	if reason := f.whyPrivate(name, target, info); reason != "" {
		f.private = append(f.private, PrivateFile{Name: name, Data: data, Reason: reason})
	}
	return nil
}

// asCommitted undoes git's change of line endings, so that every checkout gives the same SDK. In a checkout that git
// has not converted, a script or the like keeps the endings that its author gave it.
func (f *chartFolder) asCommitted(name string, data []byte) []byte {
	forHelm := slices.Contains([]string{".yaml", ".yml", ".json", ".tpl"}, path.Ext(name)) || strings.Contains("/"+name, "/templates/")
	endings := bytes.Count(data, []byte("\r\n"))
	// To git, a file with a NUL or a lone CR is not text.
	if endings == 0 || !f.converted && !forHelm || bytes.IndexByte(data, 0) >= 0 || bytes.Count(data, []byte("\r")) > endings {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

func (f *chartFolder) whyPrivate(name, target string, info fs.FileInfo) Reason {
	cfg := f.reader.Config
	isThisFile := func(ref string) bool {
		other, err := os.Stat(cfg.Resolve(ref))
		return err == nil && os.SameFile(info, other)
	}
	switch {
	case slices.ContainsFunc(cfg.Chart.Values, isThisFile):
		return ValuesOfThisRun
	case isHidden(name):
		return Hidden
	case paths.Encloses(f.root, target) && isHidden(paths.Relative(f.root, target)):
		return Hidden
	case paths.Encloses(f.root, target):
		return ""
	}
	if repository := paths.RepositoryRoot(f.root); !paths.Encloses(repository, target) {
		return LinkOutOfTheRepository
	} else if isHidden(paths.Relative(repository, target)) {
		return Hidden
	}
	return LinkOutOfTheChart
}

// isHidden reports whether any part of a slash-separated name starts with a dot.
func isHidden(name string) bool { return strings.Contains("/"+name, "/.") }

// FindPrivate also goes by content, because Helm drops the subchart's folder from the name of its file.
func FindPrivate(file *common.File, private []PrivateFile) (PrivateFile, bool) {
	for _, p := range private {
		if strings.HasSuffix("/"+p.Name, "/"+file.Name) && bytes.Equal(p.Data, file.Data) {
			return p, true
		}
	}
	// A packed subchart was not read from a folder.
	if strings.Contains("/"+file.Name, "/.") {
		return PrivateFile{Name: file.Name, Reason: Hidden}, true
	}
	return PrivateFile{}, false
}
