package pipeline_test

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// folder is a user's working directory, with a download cache and Helm settings of its own.
type folder struct {
	t     *testing.T
	dir   string
	env   []string
	stdin string
}

func newFolder(t *testing.T) *folder {
	home := t.TempDir()
	return &folder{t: t, dir: t.TempDir(), env: []string{
		"CRD2SDK_CACHE_DIR=" + filepath.Join(home, "cache"), "DOCKER_CONFIG=" + filepath.Join(home, "docker"),
		"HELM_CONFIG_HOME=" + home, "HELM_CACHE_HOME=" + home, "HELM_DATA_HOME=" + home,
		"HELM_REGISTRY_CONFIG=" + filepath.Join(home, "registry.json"), "HELM_REPOSITORY_CONFIG=" + filepath.Join(home, "repositories.yaml"),
	}}
}

// need skips a test whose programs are not installed, except in CI.
func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("%v; `make test` installs it", err)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) in(name string) *folder {
	sub := *f
	sub.dir = f.path(name)
	return &sub
}

func (f *folder) emptyCache() { f.env = append(f.env, "CRD2SDK_CACHE_DIR="+f.t.TempDir()) }

// exit runs a command that must end with the given code.
func (f *folder) exit(code int, program string, args ...string) (stdout, stderr string) {
	f.t.Helper()
	var out, errOut strings.Builder
	command := exec.CommandContext(f.t.Context(), program, args...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = f.dir, strings.NewReader(f.stdin), &out, &errOut
	command.Env = append(command.Environ(), f.env...)
	if err := command.Run(); command.ProcessState.ExitCode() != code {
		f.t.Fatalf("%s: %v, want exit %d\n%s%s", command, err, code, &out, &errOut)
	}
	if cpu := command.ProcessState.UserTime() + command.ProcessState.SystemTime(); cpu > time.Second {
		f.t.Logf("%s of CPU for %.80q", cpu.Round(time.Second), args)
	}
	return out.String(), errOut.String()
}

// run runs a command line, split at spaces, that must succeed.
func (f *folder) run(line string, more ...string) (stdout string) {
	f.t.Helper()
	words := strings.Fields(line)
	stdout, _ = f.exit(0, words[0], append(words[1:], more...)...)
	return stdout
}

// refused runs crd2sdk, which must exit with 2, change no file, and say all of want.
func (f *folder) refused(line string, want ...string) (stderr string) {
	f.t.Helper()
	before := f.files()
	stdout, stderr := f.exit(2, "crd2sdk", strings.Fields(line)...)
	f.unchanged(before)
	if contains(f.t, stderr, want...); stdout != "" {
		f.t.Errorf("%s printed a result: %s", line, stdout)
	}
	return stderr
}

func (f *folder) read(name string) string {
	f.t.Helper()
	data, err := os.ReadFile(f.path(name))
	must(f.t, err)
	return string(data)
}

func (f *folder) write(name, text string) {
	f.t.Helper()
	must(f.t, errors.Join(os.MkdirAll(filepath.Dir(f.path(name)), 0o777), os.WriteFile(f.path(name), []byte(text), 0o666)))
}

func (f *folder) replace(name, old, with string) {
	f.t.Helper()
	contains(f.t, f.read(name), old)
	f.write(name, strings.ReplaceAll(f.read(name), old, with))
}

// copy brings in a folder of the checkout.
func (f *folder) copy(from, to string) {
	f.t.Helper()
	must(f.t, os.CopyFS(f.path(to), os.DirFS(filepath.Join(checkout, from))))
}

func (f *folder) files() map[string]string {
	f.t.Helper()
	files := map[string]string{}
	must(f.t, fs.WalkDir(os.DirFS(f.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && name == ".git" {
			return fs.SkipDir
		} else if err == nil && !entry.IsDir() {
			files[name] = f.read(name)
		}
		return err
	}))
	return files
}

func (f *folder) unchanged(before map[string]string) {
	f.t.Helper()
	if diff := cmp.Diff(before, f.files()); diff != "" {
		f.t.Errorf("files changed:\n%s", diff)
	}
}

// free checks that no file holds text.
func (f *folder) free(text string) {
	f.t.Helper()
	for name, content := range f.files() {
		if strings.Contains(content, text) {
			f.t.Errorf("%s holds %q", name, text)
		}
	}
}

// pinDependencies gives the module in this folder the checkout's versions, which are downloaded and compiled.
func (f *folder) pinDependencies() {
	f.t.Helper()
	root := &folder{t: f.t, dir: checkout}
	_, requirements, _ := strings.Cut(root.read("go.mod"), "\nrequire")
	f.write("go.mod", f.read("go.mod")+"\nrequire"+requirements)
	f.write("go.sum", root.read("go.sum"))
}

func contains(t *testing.T, text string, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// upstream is a chart repository on loopback, with the sample chart's sources in 1.0.0/ and 1.1.0/.
type upstream struct {
	*folder
	*httptest.Server
}

func newUpstream(t *testing.T, guard func(http.Handler) http.Handler) *upstream {
	need(t, "helm")
	u := &upstream{folder: newFolder(t)}
	u.copy("tests/pipeline/testdata/beacon", ".")
	handler := http.FileServer(http.Dir(u.path("repo")))
	if guard != nil {
		handler = guard(handler)
	}
	u.Server = httptest.NewServer(handler)
	t.Cleanup(u.Close)
	return u
}

// release publishes the sources in a folder under a version.
func (u *upstream) release(sources, version string) {
	u.t.Helper()
	u.run("helm package --destination repo --version", version, sources)
	u.run("helm repo index repo")
}

const password = "hunter2"

func requirePassword(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if _, given, _ := request.BasicAuth(); given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, request)
	})
}

func withPassword(url string) string { return strings.Replace(url, "://", "://me:"+password+"@", 1) }

// goOutput are the flags for a Go SDK that needs no enclosing module.
const goOutput = " --go-out sdk --go-module " + sdkRepo + "/sdk "
