package usage

import (
	"slices"
	"strconv"
	"text/template/parse"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// result is what an expression may be, and what it says of the values when it is true.
type result struct {
	symbol symbol
	truth  *test
}

type scope struct {
	dot       symbol
	variables *variable
}

type variable struct {
	name   string
	symbol symbol
	truth  *test
	outer  *variable
}

func (s *scope) declare(name string, value result) {
	s.variables = &variable{name, value.symbol, value.truth, s.variables}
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
				parts = append(parts, t.print(result.symbol, Plain))
			}
		case *parse.TemplateNode:
			parts = append(parts, t.include(node.Name, t.pipeline(node.Pipe, &s).symbol))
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
	t.refusing = slices.ContainsFunc(node.List.Nodes, isFailure)
	condition := t.pipeline(node.Pipe, &s)
	t.markTested(condition.symbol)
	t.refusing = false
	inner := s
	if node.NodeType == parse.NodeWith {
		inner.dot = condition.symbol
	}
	return choice(t.block(node.List, inner).onlyIf(condition.truth), t.block(node.ElseList, s).onlyIf(not(condition.truth)))
}

func (t *tracer) markTested(s symbol) {
	if !t.refusing {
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
	over := t.commands(node.Pipe, &s)
	for _, turn := range t.turns(over.symbol) {
		inner := scope{dot: turn.item, variables: s.variables}
		if names := node.Pipe.Decl; len(names) > 0 {
			inner.declare(names[0].Ident[0], result{symbol: turn.key})
			inner.declare(names[len(names)-1].Ident[0], result{symbol: turn.item})
		}
		passes = append(passes, t.block(node.List, inner).onlyIf(over.truth))
	}
	return choice(append(passes, t.block(node.ElseList, s))...)
}

func (t *tracer) pipeline(pipe *parse.PipeNode, s *scope) result {
	if pipe == nil {
		return result{}
	}
	last := t.commands(pipe, s)
	for _, name := range pipe.Decl {
		if pipe.IsAssign {
			// The assignment may be in a branch that is not taken.
			v := s.lookUp(name.Ident[0])
			v.symbol, v.truth = union(v.symbol, last.symbol), nil
		} else {
			s.declare(name.Ident[0], last)
		}
	}
	return last
}

func (t *tracer) commands(pipe *parse.PipeNode, s *scope) (last result) {
	if t.exhausted() {
		return last
	}
	t.depth++
	defer func() { t.depth-- }()
	for i, command := range pipe.Cmds {
		args := make([]result, 0, len(command.Args))
		for _, arg := range command.Args[1:] {
			args = append(args, t.operand(arg, s, nil))
		}
		if i > 0 {
			args = append(args, last)
		}
		last = t.operand(command.Args[0], s, args)
	}
	return last
}

func (t *tracer) operand(node parse.Node, s *scope, args []result) result {
	t.offset = int(node.Position())
	t.steps++
	switch node := node.(type) {
	case *parse.IdentifierNode:
		returned := t.call(node.Ident, symbols(args))
		if node.Ident == "index" || node.Ident == "get" || node.Ident == "dig" {
			t.noteRead(returned)
		}
		return result{returned, truthOfCall(node.Ident, args, returned)}
	case *parse.DotNode:
		return result{symbol: s.dot}
	case *parse.FieldNode:
		return t.chain(result{symbol: s.dot}, node.Ident, args)
	case *parse.VariableNode:
		v := s.lookUp(node.Ident[0])
		return t.chain(result{v.symbol, v.truth}, node.Ident[1:], args)
	case *parse.ChainNode:
		return t.chain(t.operand(node.Node, s, nil), node.Field, args)
	case *parse.PipeNode:
		return t.pipeline(node, s)
	case *parse.StringNode:
		return result{symbol: constant(node.Text)}
	case *parse.BoolNode:
		return result{symbol: symbol{{kind: model.Bool, literal: node.String()}}}
	case *parse.NumberNode:
		if node.IsInt {
			return result{symbol: symbol{{kind: model.Int, literal: strconv.FormatInt(node.Int64, 10)}}}
		}
		return result{symbol: symbol{{kind: model.Number, literal: node.Text}}}
	}
	return result{}
}

func symbols(results []result) []symbol {
	all := make([]symbol, len(results))
	for i, r := range results {
		all[i] = r.symbol
	}
	return all
}

// chain follows fields. With arguments, the last one is a method of a built-in object.
func (t *tracer) chain(from result, names []string, args []result) result {
	for _, arg := range args {
		arg.symbol.mark(Text)
	}
	if len(names) == 0 {
		return from
	}
	var parent symbol
	s := from.symbol
	for i, name := range names[:min(len(names), maxDepth)] {
		if len(s) == 1 && s[0].files != nil && len(args) == 1 {
			return result{symbol: t.readFiles(s[0].files, name, args[0].symbol, i > 0 && names[i-1] == "Files")}
		}
		parent, s = s, t.field(s, name)
	}
	t.noteRead(s)
	return result{s, truthOfKey(parent, s)}
}

func (t *tracer) noteRead(s symbol) {
	for _, term := range s {
		if term.value != nil {
			t.current.reads = append(t.current.reads, read{term.value, t.offset})
		}
	}
}

// position reads a constant that must be at least 0 and below limit.
func position(literal string, limit int) (int, bool) {
	i, err := strconv.Atoi(literal)
	return i, err == nil && 0 <= i && i < limit
}
