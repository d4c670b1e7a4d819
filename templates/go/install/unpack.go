package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// sharedFolder is spelled the same on every machine, as the user's own folders are not. The chart's path is an input
// of the release, so any other choice would show as a change when the stack is run elsewhere.
const sharedFolder = "/tmp"

// unpack writes the SDK's copy of the chart where the provider can read it, and returns its path.
func (in *installation) unpack() (string, error) {
	data, err := fs.ReadFile(in.assets, assetsFolder+in.plan.Archive)
	if err != nil {
		return "", err
	}
	path := sharedFolder + "/crd2sdk-" + in.plan.Archive
	sharedErr := replaceFile(path, data)
	if sharedErr == nil {
		return path, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", errors.Join(sharedErr, err)
	}
	path = filepath.Join(cache, "crd2sdk", in.plan.Archive)
	in.warn("the chart is installed from %s, which shows as a change on other machines: %v", path, sharedErr)
	return path, replaceFile(path, data)
}

// replaceFile never trusts a file that is there already. In a shared folder it fails if that file is another user's.
func replaceFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".crd2sdk-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
