package source

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// manifestFolder reads the manifests below a folder. It follows links, and enters each folder once.
type manifestFolder struct {
	reader *Reader
	in     *Input
	// entered has the real paths of the folders so far, the top one first.
	entered []string
	// links wait until the plain folders are read, so that a file keeps its own name.
	links []string
	diags diag.List
}

func (r *Reader) readManifests(in *Input) error {
	f := &manifestFolder{reader: r, in: in, links: []string{"."}}
	for len(f.links) > 0 {
		folder := f.links[0]
		f.links = f.links[1:]
		f.walk(folder)
	}
	if len(in.Files) == 0 && f.diags.Err() == nil {
		f.diags.Errorf(diag.Pos{File: in.Display}, "the folder holds no .yaml, .yml or .json file")
	}
	return f.diags.Err()
}

func (f *manifestFolder) onDisk(name string) string {
	return filepath.Join(f.in.Display, filepath.FromSlash(name))
}

func (f *manifestFolder) walk(folder string) {
	dir := f.onDisk(folder)
	real, err := filepath.EvalSymlinks(paths.Abs(dir))
	if err != nil {
		f.diags.Add(problem(dir, err))
		return
	}
	// A link to a folder above would bring in all that lies beside this one.
	if folder != "." && (slices.Contains(f.entered, real) || paths.Encloses(real, f.entered[0]) || f.reader.isOutput(real)) {
		return
	}
	f.entered = append(f.entered, real)
	entries, err := os.ReadDir(dir)
	if err != nil {
		f.diags.Add(problem(dir, err))
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		file := f.onDisk(name)
		switch {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || f.reader.isOutput(file):
		case entry.IsDir():
			f.walk(name)
		case entry.Type() == fs.ModeSymlink && isFolder(file):
			f.links = append(f.links, name)
		case slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))):
			data, err := readFile(file)
			f.diags.Add(err)
			f.in.Files, f.in.names = append(f.in.Files, yamldoc.File{Name: file, Data: data}), append(f.in.names, name)
		}
	}
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
