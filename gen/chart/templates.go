package chart

import (
	"bytes"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"text/template/parse"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// template is a template that renders CRDs, or looks as if other values would make it.
type template struct {
	part *part
	file *common.File
	// path is Helm's name for it.
	path string
	root *parse.ListNode
	// reads are the values that it and the templates that it includes refer to.
	reads []model.ValuePath
	// mentionsKeep says whether any of them has the keep policy in its text.
	mentionsKeep bool
}

// findTemplates lists the templates that have to do with CRDs.
func (p *prober) findTemplates(asked *rendering) {
	definitions := map[string]*parse.Tree{}
	definesCRD := false
	for _, part := range slices.Backward(p.parts) {
		for _, file := range part.chart.Templates {
			if bytes.Contains(file.Data, []byte("define ")) && isPartial(file) {
				maps.Copy(definitions, parseFile(file))
				definesCRD = definesCRD || declaresCRD(string(file.Data))
			}
		}
	}
	for _, part := range p.parts {
		carriesCRD := slices.ContainsFunc(part.chart.Files, func(f *common.File) bool {
			return !strings.HasPrefix(f.Name, "crds/") && path.Ext(f.Name) != ".md" && declaresCRD(string(f.Data))
		})
		for _, file := range part.chart.Templates {
			if isPartial(file) || strings.HasSuffix(file.Name, "NOTES.txt") {
				continue
			}
			t := &template{part: part, file: file, path: path.Join(part.chart.ChartFullPath(), file.Name)}
			rendersOther := len(asked.documents[t.path]) > 0
			found := len(asked.crds(t.path)) > 0 || declaresCRD(string(file.Data)) ||
				carriesCRD && !rendersOther && bytes.Contains(file.Data, []byte(".Files")) && namesCRDs(file.Name+string(file.Data))
			if (found || definesCRD && !rendersOther) && (t.analyse(definitions) || found) {
				p.templates = append(p.templates, t)
			}
		}
	}
}

func isPartial(file *common.File) bool { return strings.HasPrefix(path.Base(file.Name), "_") }

func namesCRDs(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "crd") || strings.Contains(text, "customresource")
}

// parseFile returns a file's templates by name; its own is under "". Helm reports syntax errors.
func parseFile(file *common.File) map[string]*parse.Tree {
	trees := map[string]*parse.Tree{}
	tree := parse.New("")
	tree.Mode = parse.SkipFuncCheck
	_, _ = tree.Parse(string(file.Data), "", "", trees)
	return trees
}

// analyse fills in what the template reads, and reports whether it or one that it includes declares a CRD.
func (t *template) analyse(definitions map[string]*parse.Tree) (declares bool) {
	own := parseFile(t.file)
	if own[""] == nil {
		return false
	}
	t.root = own[""].Root
	included := map[string]bool{"": true}
	var visit func(parse.Node)
	include := func(name string) {
		for _, trees := range []map[string]*parse.Tree{own, definitions} {
			if tree := trees[name]; tree != nil && !included[name] {
				included[name] = true
				walk(tree.Root, visit)
			}
		}
	}
	visit = func(node parse.Node) {
		switch node := node.(type) {
		case *parse.TextNode:
			declares = declares || declaresCRD(string(node.Text))
			t.mentionsKeep = t.mentionsKeep || bytes.Contains(node.Text, []byte(keepPolicy))
		case *parse.StringNode:
			t.mentionsKeep = t.mentionsKeep || strings.Contains(node.Text, keepPolicy)
			include(node.Text)
		case *parse.TemplateNode:
			include(node.Name)
		default:
			if keys := valueKeys(node); len(keys) > 0 {
				t.reads = append(t.reads, t.part.value(keys...))
			}
		}
	}
	walk(t.root, visit)
	t.reads = distinct(t.reads)
	return declares
}

func walk(node parse.Node, visit func(parse.Node)) {
	if reflect.ValueOf(node).IsNil() {
		return
	}
	visit(node)
	var children []parse.Node
	switch node := node.(type) {
	case *parse.ListNode:
		children = node.Nodes
	case *parse.ActionNode:
		children = []parse.Node{node.Pipe}
	case *parse.TemplateNode:
		children = []parse.Node{node.Pipe}
	case *parse.ChainNode:
		children = []parse.Node{node.Node}
	case *parse.CommandNode:
		children = node.Args
	case *parse.PipeNode:
		for _, command := range node.Cmds {
			children = append(children, command)
		}
	default:
		if b := branch(node); b != nil {
			children = []parse.Node{b.Pipe, b.List, b.ElseList}
		}
	}
	for _, child := range children {
		walk(child, visit)
	}
}

func branch(node parse.Node) *parse.BranchNode {
	switch node := node.(type) {
	case *parse.IfNode:
		return &node.BranchNode
	case *parse.WithNode:
		return &node.BranchNode
	case *parse.RangeNode:
		return &node.BranchNode
	}
	return nil
}

// valueKeys returns the keys below .Values if node is nothing but a reference to a value.
func valueKeys(node parse.Node) []string {
	if keys := fieldKeys(node); len(keys) > 1 && keys[0] == "Values" {
		return keys[1:]
	}
	return nil
}

func fieldKeys(node parse.Node) []string {
	switch node := node.(type) {
	case *parse.FieldNode:
		return node.Ident
	case *parse.VariableNode:
		return node.Ident[1:]
	case *parse.ChainNode:
		return slices.Concat(fieldKeys(node.Node), node.Field)
	case *parse.PipeNode:
		if len(node.Cmds) == 1 {
			return fieldKeys(node.Cmds[0])
		}
	case *parse.CommandNode:
		if len(node.Args) == 1 {
			return fieldKeys(node.Args[0])
		}
		if isCall(node, "index") || isCall(node, "get") {
			keys := slices.Clone(fieldKeys(node.Args[1]))
			for _, arg := range node.Args[2:] {
				text, isText := arg.(*parse.StringNode)
				if !isText {
					return nil
				}
				keys = append(keys, text.Text)
			}
			return keys
		}
	}
	return nil
}

func isCall(command *parse.CommandNode, function string) bool {
	name, isName := command.Args[0].(*parse.IdentifierNode)
	return isName && name.Ident == function && len(command.Args) > 1
}

// gates returns conditions without which the template renders no CRD. It leaves out those that it cannot read.
func (p *prober) gates(t *template) (common []model.Condition) {
	literal, first := declaresCRD(string(t.file.Data)), true
	var descend func(list *parse.ListNode, open []model.Condition)
	descend = func(list *parse.ListNode, open []model.Condition) {
		if list == nil {
			return
		}
		for _, node := range list.Nodes {
			if b := branch(node); b != nil {
				descend(b.List, slices.Concat(open, p.conditions(t.part, b.Pipe)))
				descend(b.ElseList, open)
			} else if mayWriteCRD(node, literal) && first {
				common, first = slices.Clone(open), false
			} else if mayWriteCRD(node, literal) {
				common = slices.DeleteFunc(common, func(c model.Condition) bool {
					return !slices.ContainsFunc(open, func(o model.Condition) bool { return reflect.DeepEqual(c, o) })
				})
			}
		}
	}
	descend(t.root, nil)
	return common
}

func mayWriteCRD(node parse.Node, literal bool) bool {
	switch node := node.(type) {
	case *parse.TextNode:
		return declaresCRD(string(node.Text))
	case *parse.ActionNode:
		return !literal && len(node.Pipe.Decl) == 0
	case *parse.TemplateNode:
		return !literal
	}
	return false
}

// conditions returns what must hold for a test of plain values, joined by "and" and "or", to be true.
func (p *prober) conditions(in *part, node parse.Node) (all []model.Condition) {
	if keys := valueKeys(node); keys != nil {
		value, _ := lookup(p.defaults, below(in.prefix, keys...))
		// A user's table is merged with the default one, so it alone does not tell.
		if _, isTable := value.(table); isTable {
			return nil
		}
		return []model.Condition{{{Path: in.value(keys...), Default: truthy(value)}}}
	}
	pipe, isPipe := node.(*parse.PipeNode)
	if !isPipe || len(pipe.Cmds) != 1 {
		return nil
	}
	switch command := pipe.Cmds[0]; {
	case len(command.Args) == 1:
		return p.conditions(in, command.Args[0])
	case isCall(command, "and"):
		for _, arg := range command.Args[1:] {
			all = append(all, p.conditions(in, arg)...)
		}
	case isCall(command, "or"):
		all = []model.Condition{nil}
		for _, arg := range command.Args[1:] {
			either := p.conditions(in, arg)
			if len(either) == 0 {
				return nil
			}
			all[0] = append(all[0], either[0]...)
		}
	}
	return all
}
