package usage

import (
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
)

// filesObject is how a template reaches the files of its chart.
const filesObject = ".Files"

// Precision is how well a template says which files it reads.
type Precision uint8

// The precisions, from the least to the greatest.
const (
	Computed Precision = iota + 1 // by a name that is worked out as the chart renders
	Globbed                       // by a constant pattern
	Named                         // by the file's own name
)

// FileRead is the files of one chart that a template may read.
type FileRead struct {
	Chart     *subcharts.Node
	Precision Precision
	// Matches takes a name below the chart's folder.
	Matches func(name string) bool
}

func anyFile(string) bool { return true }

// readFiles follows a method of .Files. direct says that ".Files" stands in the same expression.
func (t *tracer) readFiles(chart *subcharts.Node, method string, argument symbol, direct bool) symbol {
	if followed := t.filesMentions[t.current.template.source.text]; direct && followed != nil {
		followed[t.offset] = true
	}
	if len(argument) == 0 {
		argument = opaque.symbol()
	}
	for _, name := range argument {
		// The files of a glob have been noted already.
		if !name.globbed {
			read := t.fileRead(chart, method, name)
			t.current.files, t.fileReads = append(t.current.files, read), append(t.fileReads, read)
		}
	}
	if method == "Glob" {
		return symbol{{globbed: true}}
	}
	var contents symbol
	for _, file := range chart.Chart.Files {
		if method == "Get" && slices.Contains(argument.strings(), file.Name) {
			t.steps += len(file.Data) / stepBytes
			contents = append(contents, term{file: &source{chart.Dir + "/" + file.Name, string(file.Data)}})
		}
	}
	return contents
}

func (t *tracer) fileRead(chart *subcharts.Node, method string, name term) FileRead {
	constants := symbol{name}.strings()
	switch {
	case constants != nil && t.altered[constants[0]]: // The real name is another.
	case constants != nil && method == "Glob":
		if pattern, err := glob.Compile(constants[0], '/'); err == nil {
			return FileRead{chart, Globbed, pattern.Match}
		}
	case constants != nil:
		return FileRead{chart, Named, func(name string) bool { return name == constants[0] }}
	case name.text != nil && len(name.text.parts) > 0:
		// "dashboards/%s.json" at least says how the name starts.
		if start := name.text.parts[0].literal; start == glob.QuoteMeta(start) {
			return FileRead{chart, Computed, func(name string) bool { return strings.HasPrefix(name, start) }}
		}
	}
	return FileRead{chart, Computed, anyFile}
}

// unseenFileReads allows for every file where a mention of .Files was not followed, as in a template that is
// included by a computed name.
func (t *tracer) unseenFileReads(root *subcharts.Node) (reads []FileRead) {
	for text, followed := range t.filesMentions {
		if strings.Count(text, filesObject) <= len(followed) {
			continue
		}
		hasIt := func(chart *subcharts.Node) bool {
			return slices.ContainsFunc(t.parsed[chart], func(own *template) bool { return own.source.text == text })
		}
		charts := root.All()
		// A plain template sees the files of its own chart. What it defines, any chart may include.
		if slices.ContainsFunc(charts, hasIt) && !strings.Contains(text, "define") {
			charts = slices.DeleteFunc(charts, func(chart *subcharts.Node) bool { return !hasIt(chart) })
		}
		for _, chart := range charts {
			reads = append(reads, FileRead{chart, Computed, anyFile})
		}
	}
	return reads
}
