package chart

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

const (
	crdKind    = "CustomResourceDefinition"
	keepPolicy = "helm.sh/resource-policy"
)

// document is one object of a manifest.
type document struct {
	// file is named in messages, and text starts after line lines of it.
	file string
	line int
	text string

	// rendered marks an optional CRD that a template wrote.
	rendered bool

	isCRD bool
	// name is a CRD's, if it can be read.
	name string
	// kept says that Helm leaves the CRD in place when the release goes.
	kept bool
	// hook marks a CRD that is one of Helm's hooks.
	hook bool
}

// split cuts a manifest into its objects, and identifies the CRDs among them.
func split(file, manifest string) (documents []document) {
	manifest = strings.TrimPrefix(manifest, "\ufeff")
	start, startLine, offset, number := 0, 0, 0, 0
	end := func() {
		if text := manifest[start:offset]; strings.TrimSpace(text) != "" {
			documents = append(documents, identify(document{file: file, line: startLine, text: text})...)
		}
	}
	for line := range strings.Lines(manifest) {
		if strings.HasPrefix(line, "---") {
			end()
			start, startLine = offset+len("---"), number
		}
		offset += len(line)
		number++
	}
	end()
	return documents
}

// identify returns d, or one copy of it for each CRD that it holds.
func identify(d document) (found []document) {
	if !strings.Contains(d.text, crdKind) {
		return []document{d}
	}
	var root yaml.Node
	if yaml.Unmarshal([]byte(withoutSpec(d.text)), &root) != nil && yaml.Unmarshal([]byte(d.text), &root) != nil {
		// The CRD reader says what is wrong with it.
		d.isCRD = declaresCRD(d.text)
		return []document{d}
	}
	objects := root.Content
	if len(objects) > 0 && strings.HasSuffix(yamldoc.Text(objects[0], "kind"), "List") {
		objects = yamldoc.Items(yamldoc.Get(objects[0], "items"))
	}
	for _, object := range objects {
		if yamldoc.Text(object, "kind") != crdKind {
			continue
		}
		annotations := yamldoc.Get(object, "metadata", "annotations")
		d.isCRD, d.name = true, yamldoc.Text(object, "metadata", "name")
		// Hooks are no part of a release, and Helm deletes no CRD that is one.
		d.hook = yamldoc.Text(annotations, "helm.sh/hook") != ""
		d.kept = d.hook || yamldoc.Text(annotations, keepPolicy) == "keep"
		found = append(found, d)
	}
	if len(found) == 0 {
		return []document{d}
	}
	return found
}

// withoutSpec drops the block that is nearly all of a CRD, so that its header is quick to parse.
func withoutSpec(text string) string {
	var header strings.Builder
	inSpec := false
	for line := range strings.Lines(text) {
		if !strings.ContainsRune(" \t\r\n#", rune(line[0])) {
			inSpec = strings.HasPrefix(line, "spec:")
		}
		if !inSpec {
			header.WriteString(line)
		}
	}
	return header.String()
}

// declaresCRD reports whether text, which may be a template, has a CRD's kind at its top level.
func declaresCRD(text string) bool {
	for {
		before, after, found := strings.Cut(text, crdKind)
		if !found {
			return false
		}
		if key := before[strings.LastIndexByte(before, '\n')+1:]; strings.TrimRight(key, ` "'`) == "kind:" {
			return true
		}
		text = after
	}
}

// join puts documents of one file back on their lines, so that positions hold with the other objects gone.
func join(documents []document) []byte {
	var joined []byte
	line, previous := 0, -1
	for _, d := range documents {
		if d.line == previous {
			continue
		}
		if len(joined) > 0 || d.line > 0 {
			joined = append(joined, strings.Repeat("\n", max(d.line-line, 0))+"---"...)
		}
		joined = append(joined, d.text...)
		line, previous = d.line+strings.Count(d.text, "\n"), d.line
	}
	return joined
}

func onlyCRDs(documents []document) []document {
	return slices.DeleteFunc(slices.Clone(documents), func(d document) bool { return !d.isCRD })
}
