package usage

import (
	"slices"
	"strconv"
	"text/template/parse"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

type scope struct {
	dot       symbol
	variables *variable
}

type variable struct {
	name   string
	symbol symbol
	outer  *variable
}

func (s *scope) declare(name string, value symbol) {
	s.variables = &variable{name, value, s.variables}
}

func (s *scope) lookUp(name string) *variable {
	for v := s.variables; v != nil; v = v.outer {
		if v.name == name {
			return v
		}
	}
	return &variable{}
}

// block runs a list of nodes and returns what it writes.
func (t *tracer) block(list *parse.ListNode, s scope) *text {
	if list == nil || t.exhausted() {
		return nil
	}
	t.depth++
	defer func() { t.depth-- }()
	var parts []*text
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.TextNode:
			t.steps += len(node.Text) / stepBytes
			parts = append(parts, &text{literal: string(node.Text)})
		case *parse.ActionNode:
			if isFailure(node) {
				continue
			}
			if result := t.pipeline(node.Pipe, &s); len(node.Pipe.Decl) == 0 {
				parts = append(parts, t.print(result, Plain))
			}
		case *parse.TemplateNode:
			parts = append(parts, t.include(node.Name, t.pipeline(node.Pipe, &s)))
		case *parse.IfNode:
			parts = append(parts, t.branch(&node.BranchNode, s))
		case *parse.WithNode:
			parts = append(parts, t.branch(&node.BranchNode, s))
		case *parse.RangeNode:
			parts = append(parts, t.loop(node, s))
		}
	}
	return sequence(parts...)
}

func (t *tracer) branch(node *parse.BranchNode, s scope) *text {
	t.guard = slices.ContainsFunc(node.List.Nodes, isFailure)
	condition := t.pipeline(node.Pipe, &s)
	t.test(condition)
	t.guard = false
	inner := s
	if node.NodeType == parse.NodeWith {
		inner.dot = condition
	}
	return choice(t.block(node.List, inner), t.block(node.ElseList, s))
}

func (t *tracer) test(s symbol) {
	if !t.guard {
		s.mark(Tested)
	}
}

func isFailure(node parse.Node) bool {
	action, ok := node.(*parse.ActionNode)
	if !ok {
		return false
	}
	function, ok := action.Pipe.Cmds[len(action.Pipe.Cmds)-1].Args[0].(*parse.IdentifierNode)
	return ok && function.Ident == "fail"
}

func (t *tracer) loop(node *parse.RangeNode, s scope) *text {
	var passes []*text
	for _, turn := range t.turns(t.commands(node.Pipe, &s)) {
		inner := scope{dot: turn.item, variables: s.variables}
		if names := node.Pipe.Decl; len(names) > 0 {
			inner.declare(names[0].Ident[0], turn.key)
			inner.declare(names[len(names)-1].Ident[0], turn.item)
		}
		passes = append(passes, t.block(node.List, inner))
	}
	return choice(append(passes, t.block(node.ElseList, s))...)
}

func (t *tracer) pipeline(pipe *parse.PipeNode, s *scope) symbol {
	if pipe == nil {
		return nil
	}
	result := t.commands(pipe, s)
	for _, name := range pipe.Decl {
		if pipe.IsAssign {
			// The assignment may be in a branch that is not taken.
			v := s.lookUp(name.Ident[0])
			v.symbol = union(v.symbol, result)
		} else {
			s.declare(name.Ident[0], result)
		}
	}
	return result
}

func (t *tracer) commands(pipe *parse.PipeNode, s *scope) symbol {
	if t.exhausted() {
		return nil
	}
	t.depth++
	defer func() { t.depth-- }()
	var result symbol
	for i, command := range pipe.Cmds {
		args := make([]symbol, 0, len(command.Args))
		for _, arg := range command.Args[1:] {
			args = append(args, t.operand(arg, s, nil))
		}
		if i > 0 {
			args = append(args, result)
		}
		result = t.operand(command.Args[0], s, args)
	}
	return result
}

func (t *tracer) operand(node parse.Node, s *scope, args []symbol) symbol {
	t.offset = int(node.Position())
	t.steps++
	switch node := node.(type) {
	case *parse.IdentifierNode:
		return t.call(node.Ident, args)
	case *parse.DotNode:
		return s.dot
	case *parse.FieldNode:
		return t.chain(s.dot, node.Ident, args)
	case *parse.VariableNode:
		return t.chain(s.lookUp(node.Ident[0]).symbol, node.Ident[1:], args)
	case *parse.ChainNode:
		return t.chain(t.operand(node.Node, s, nil), node.Field, args)
	case *parse.PipeNode:
		return t.pipeline(node, s)
	case *parse.StringNode:
		return constant(node.Text)
	case *parse.BoolNode:
		return symbol{{kind: model.Bool, literal: node.String()}}
	case *parse.NumberNode:
		if node.IsInt {
			return symbol{{kind: model.Int, literal: strconv.FormatInt(node.Int64, 10)}}
		}
		return symbol{{kind: model.Number, literal: node.Text}}
	}
	return nil
}

// chain follows fields. With arguments, the last one is a method of a built-in object.
func (t *tracer) chain(s symbol, names []string, args []symbol) symbol {
	for _, name := range names[:min(len(names), maxDepth)] {
		if len(s) == 1 && s[0].files != nil && name == "Get" && len(args) == 1 {
			args[0].mark(Text)
			return t.files(s[0].files, args[0].strings())
		}
		s = t.field(s, name)
	}
	for _, arg := range args {
		arg.mark(Text)
	}
	return s
}

func (t *tracer) files(c *Chart, names []string) symbol {
	var found symbol
	for _, file := range c.Files {
		if slices.Contains(names, file.Name) {
			t.steps += len(file.Data) / stepBytes
			found = append(found, term{file: &source{c.Dir + "/" + file.Name, string(file.Data)}})
		}
	}
	return found
}

// position reads a constant that must be at least 0 and below limit.
func position(literal string, limit int) (int, bool) {
	i, err := strconv.Atoi(literal)
	return i, err == nil && 0 <= i && i < limit
}
