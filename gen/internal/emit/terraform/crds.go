package terraform

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

const crdsDir = "modules/crds"

// crdsModule returns the module for the CRDs that no chart ships.
func crdsModule(names []string) fileset.File {
	file := hclwrite.NewEmptyFile()
	addBlock(file.Body(), "locals").SetAttributeRaw("crds", textList(names))
	return hclFile(path.Join(crdsDir, "main.tf"), fixed("kind/versions.tf"), fixed("crds/main.tf"), file.Bytes())
}

// crdFiles returns, in no order, the CRDs that the modules apply themselves.
func crdFiles(pkg *model.Package) ([]fileset.File, error) {
	assets := map[string]string{}
	for _, set := range pkg.Install.Applied {
		for _, name := range set.Names {
			assets[model.CRDAsset(name)] = ChartDir
		}
	}
	for _, name := range pkg.Install.Extra {
		assets[model.CRDAsset(name)] = crdsDir
	}
	var files []fileset.File
	for asset, dir := range assets {
		data, err := withRevision(pkg.Assets[asset])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", asset, err)
		}
		files = append(files, fileset.File{Path: path.Join(dir, asset), Data: data})
	}
	return files, nil
}

// withRevision adds the annotation that templates/terraform/kind/main.tf explains. Doing it in HCL would slow every plan.
func withRevision(manifest []byte) ([]byte, error) {
	digest := sha256.Sum256(manifest)
	return setJSON(manifest, []byte(`"applied"`), "metadata", "annotations", fmt.Sprintf("crd2sdk-revision-%x", digest[:4]))
}

// setJSON returns a JSON object with value at the given keys. It decodes only the objects on the way.
func setJSON(object, value json.RawMessage, keys ...string) (json.RawMessage, error) {
	if len(keys) == 0 {
		return value, nil
	}
	fields := map[string]json.RawMessage{}
	var err error
	if len(object) > 0 && string(object) != "null" {
		err = json.Unmarshal(object, &fields)
	}
	if err == nil {
		fields[keys[0]], err = setJSON(fields[keys[0]], value, keys[1:]...)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}
