package chart

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/klauspost/compress/gzip"
	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"sigs.k8s.io/yaml"
)

// keepTemplate renders the template named by %q, and adds Helm's keep policy to the CRDs in its output.
const keepTemplate = `{{- range regexSplit "(?m)^---" (include (print $.Template.BasePath %q) $) -1 }}
---
{{- $object := fromYaml . }}
{{- $keep := dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep")) }}
{{- if eq (toString $object.kind) "CustomResourceDefinition" }}
{{ toYaml (mergeOverwrite $object $keep) }}
{{- else if and (hasSuffix "List" (toString $object.kind)) $object.items }}
{{- range $object.items }}
---
{{ toYaml (mergeOverwrite . (ternary $keep dict (eq (toString .kind) "CustomResourceDefinition"))) }}
{{- end }}
{{- else }}
{{ . }}
{{- end }}
{{- end }}
`

// dropTemplate is keepTemplate for a template whose CRDs the SDK applies itself: it leaves them out.
const dropTemplate = `{{- range regexSplit "(?m)^---" (include (print $.Template.BasePath %q) $) -1 }}
---
{{- $object := fromYaml . }}
{{- if and (hasSuffix "List" (toString $object.kind)) $object.items }}
{{- range $object.items }}
---
{{ if ne (toString .kind) "CustomResourceDefinition" }}{{ toYaml . }}{{ end }}
{{- end }}
{{- else if ne (toString $object.kind) "CustomResourceDefinition" }}
{{ . }}
{{- end }}
{{- end }}
`

// wrappers has keepTemplate or dropTemplate for each template whose output the copy of a chart changes.
type wrappers map[*common.File]string

func (w wrappers) with(wrapper string, templates []*template) wrappers {
	all := wrappers{}
	maps.Copy(all, w)
	for _, t := range templates {
		all[t.File] = wrapper
	}
	return all
}

// archive packs the files of a chart. Equal files give equal bytes, and the name holds a digest of the content.
func archive(files map[string][]byte) (name string, data []byte, err error) {
	var packed bytes.Buffer
	digest := sha256.New()
	// This gzip is several times faster than Go's, and its bytes do not change with the toolchain.
	zipped := gzip.NewWriter(&packed)
	tarred := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &tar.Header{Name: "chart/" + name, Mode: 0o644, Size: int64(len(files[name])), ModTime: time.Unix(0, 0)}
		if err := tarred.WriteHeader(header); err != nil {
			return "", nil, err
		}
		if _, err := tarred.Write(files[name]); err != nil {
			return "", nil, err
		}
		_, _ = fmt.Fprintf(digest, "%q %x\n", header.Name, sha256.Sum256(files[name]))
	}
	err = errors.Join(tarred.Close(), zipped.Close())
	return fmt.Sprintf("chart-%x.tgz", digest.Sum(nil)[:12]), packed.Bytes(), err
}

// collect adds the files of c and its subcharts below dir.
func collect(files map[string][]byte, dir string, c *helm.Chart, wrapped wrappers) (err error) {
	metadata := *c.Metadata
	if metadata.APIVersion == helm.APIVersionV1 {
		// They are in requirements.yaml, which is among the files.
		metadata.Dependencies = nil
	}
	if files[path.Join(dir, chartutil.ChartfileName)], err = yaml.Marshal(metadata); err != nil {
		return err
	}
	for _, file := range c.Raw {
		if file.Name == chartutil.ValuesfileName {
			files[path.Join(dir, file.Name)] = file.Data
		}
	}
	if c.Schema != nil {
		files[path.Join(dir, chartutil.SchemafileName)] = c.Schema
	}
	for _, file := range slices.Concat(c.Files, c.Templates) {
		files[path.Join(dir, file.Name)] = file.Data
		if wrapper := wrapped[file]; wrapper != "" {
			wrap(files, dir, file, wrapper)
		}
	}
	for i, subchart := range c.Dependencies() {
		folder := path.Base(subchart.Name())
		if i > 0 && c.Dependencies()[i-1].Name() == subchart.Name() {
			folder = fmt.Sprintf("%s-%d", folder, i)
		}
		if err := collect(files, path.Join(dir, chartutil.ChartsDir, folder), subchart, wrapped); err != nil {
			return err
		}
	}
	return nil
}

// wrap moves a template to a partial, which Helm does not render by itself, and puts a wrapper in its place.
func wrap(files map[string][]byte, dir string, file *common.File, wrapper string) {
	partial := path.Join(path.Dir(file.Name), "_original-"+path.Base(file.Name))
	files[path.Join(dir, partial)] = file.Data
	files[path.Join(dir, file.Name)] = fmt.Appendf(nil, wrapper, partial[len(chartutil.TemplatesDir):])
}
