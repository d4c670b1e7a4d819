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

// unpack writes a copy of the chart from the SDK's assets where the provider can read it, and returns its path.
func (in *installation) unpack(archive string) (string, error) {
	data, err := fs.ReadFile(in.assets, archive)
	if err != nil {
		return "", err
	}
	path := sharedFolder + "/crd2sdk-" + archive
	sharedErr := replaceFile(path, data)
	if sharedErr == nil {
		return path, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", errors.Join(sharedErr, err)
	}
	path = filepath.Join(cache, "crd2sdk", archive)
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
