package tfprovider

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"

	"github.com/crd2sdk/crd2sdk/internal/version"
)

// The provider's address is one of these hosts, and then crd2sdk/crd2sdk.
var hosts = []string{"registry.opentofu.org", "registry.terraform.io"}

// UserMirror is the folder in which both tofu and terraform look for providers before they ask a registry.
func UserMirror() (string, error) {
	if runtime.GOOS == "windows" {
		data, err := os.UserConfigDir()
		return filepath.Join(data, "terraform.d", "plugins"), err
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".terraform.d", "plugins"), err
}

// Install copies a build of the provider into a filesystem mirror, and returns the version that it has there.
func Install(executable, mirror string) (installed string, err error) {
	build, err := os.ReadFile(executable)
	if err != nil {
		return "", err
	}
	file := func(host, version string) string {
		name := "terraform-provider-crd2sdk"
		if runtime.GOOS == "windows" {
			name += ".exe"
		}
		return filepath.Join(mirror, host, "crd2sdk", "crd2sdk", version, runtime.GOOS+"_"+runtime.GOARCH, name)
	}
	// A lock file holds a version to its checksum, so each build from a checkout needs a version of its own, and a higher one.
	installed = fmt.Sprint("0.0.", time.Now().Unix())
	if release := regexp.MustCompile(`^v(\d+\.\d+\.\d+)$`).FindStringSubmatch(version.String()); release != nil {
		installed = release[1]
	} else if earlier, _ := os.ReadDir(filepath.Join(mirror, hosts[0], "crd2sdk", "crd2sdk")); len(earlier) > 0 {
		last := earlier[len(earlier)-1].Name()
		if there, _ := os.ReadFile(file(hosts[0], last)); bytes.Equal(there, build) {
			installed = last
		}
	}
	for _, host := range hosts {
		if err := replaceFile(file(host, installed), build); err != nil {
			return "", err
		}
	}
	return installed, nil
}

func replaceFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(0o755), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
