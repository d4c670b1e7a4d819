package nodejs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
)

// source collects the lines of a TypeScript file.
type source struct{ bytes.Buffer }

func (s *source) line(format string, args ...any) {
	fmt.Fprintf(s, format+"\n", args...)
}

// comment writes a doc comment of the paragraphs that are not empty.
func (s *source) comment(indent string, paragraphs ...string) {
	var lines []string
	for _, paragraph := range paragraphs {
		if paragraph = strings.TrimSpace(paragraph); paragraph != "" {
			lines = append(append(lines, ""), strings.Split(strings.ReplaceAll(paragraph, "*/", `*\/`), "\n")...)
		}
	}
	switch len(lines) {
	case 0:
	case 2:
		s.line("%s/** %s */", indent, lines[1])
	default:
		s.line("%s/**", indent)
		for _, line := range lines[1:] {
			s.line("%s", strings.TrimRight(indent+" * "+line, " \t\r"))
		}
		s.line("%s */", indent)
	}
}

func markedFile(path string, body []byte) fileset.File {
	return fileset.File{Path: path, Data: append([]byte("// "+fileset.Marker+"\n\n"), body...)}
}

// module is a CommonJS module and its declarations. They are written side by side, so that an SDK needs no build.
type module struct{ code, types source }

const commonJS = `"use strict";
Object.defineProperty(exports, "__esModule", { value: true });`

// newModule starts one that has classes. internal is the way from it to that folder.
func newModule(internal string) *module {
	m := new(module)
	m.code.line("%s\nconst base = require(\"%s/base\");", commonJS, internal)
	m.types.line(`import type * as pulumi from "@pulumi/pulumi";`)
	m.types.line(`import * as base from "%s/base";`, internal)
	m.types.line(`import type * as inputs from "%s/types/input";`, internal)
	m.types.line(`import type * as outputs from "%s/types/output";`, internal)
	// Without this, a declaration file exports what it does not mark too.
	m.types.line("\nexport {};")
	return m
}

// files takes the module's path with no extension.
func (m *module) files(path string) []fileset.File {
	return []fileset.File{markedFile(path+".js", m.code.Bytes()), markedFile(path+".d.ts", m.types.Bytes())}
}

// toJSON returns v as indented JSON, which is TypeScript too. It is for values that always have a JSON form.
func toJSON(v any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "    ")
	_ = encoder.Encode(v)
	return bytes.TrimSpace(text.Bytes())
}

// Quote returns text as a string literal.
func Quote(text string) string {
	return string(toJSON(text))
}

var identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_$][\w$]*$`) })

// Key returns name as the key of an object literal.
func Key(name string) string {
	switch {
	case name == "__proto__":
		return `["__proto__"]` // Written any other way, it sets the prototype.
	case identifier().MatchString(name):
		return name
	}
	return Quote(name)
}
