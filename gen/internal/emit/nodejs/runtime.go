package nodejs

import (
	"encoding/base64"
	"io/fs"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/served"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
	"github.com/crd2sdk/crd2sdk/templates/go/notready"
	"github.com/crd2sdk/crd2sdk/templates/nodejs"
)

// runtimeFiles are the fixed client, and the data that it reads. The data is JavaScript too, so that it goes wherever
// a bundler takes the code.
func runtimeFiles(pkg *model.Package, name string) ([]fileset.File, error) {
	sdk := served.ForClient(pkg)
	small, withAssets, err := sdk.ClientParameters()
	if err != nil {
		return nil, err
	}
	var data source
	data.line("exports.plugin = %s;", toJSON(map[string]string{
		"baseProviderName": parameter.Plugin, "baseProviderVersion": parameter.PluginVersion, "baseProviderDownloadUrl": parameter.DownloadURL,
		"packageName": sdk.Name, "packageVersion": pkg.Version, "base64Parameter": base64.StdEncoding.EncodeToString(small),
	}))
	data.line("exports.hookName = %s;", Quote(served.HookPrefix+name))
	data.line("exports.deadlineKey = %s;", Quote(served.DeadlineKey))
	data.line("exports.defaultDeadline = %s;", Quote(notready.Pace().Deadline.String()))
	files := []fileset.File{
		markedFile("internal/data.js", data.Bytes()),
		markedFile("internal/assets.js", []byte(`exports.assets = "`+base64.StdEncoding.EncodeToString(withAssets)+"\";\n")),
	}
	err = fs.WalkDir(nodejs.Files, nodejs.Root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := nodejs.Files.ReadFile(file)
		files = append(files, markedFile(strings.TrimPrefix(file, nodejs.Root+"/"), data))
		return err
	})
	return files, err
}
