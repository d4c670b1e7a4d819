// Package diag holds positioned errors and warnings. Readers record every problem in a [List] and carry on,
// so that one run reports them all.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Pos is a place in an input. Line and Column count from 1; 0 means not known.
type Pos struct {
	File         string
	Line, Column int
}

func (p Pos) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Diagnostic is one problem with an input.
type Diagnostic struct {
	Pos     Pos
	Warning bool
	Message string
}

func (d Diagnostic) Error() string {
	text := d.Message
	if d.Warning {
		text = "warning: " + text
	}
	if d.Pos.File == "" {
		return text
	}
	return d.Pos.String() + ": " + text
}

// Errors is the error that a [List] with at least one error becomes.
type Errors []Diagnostic

func (e Errors) Error() string {
	lines := make([]string, len(e))
	for i, d := range e {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// List collects diagnostics. The zero value is ready, and it is safe for concurrent use.
type List struct {
	mu    sync.Mutex
	items []Diagnostic
}

// Errorf records an error at pos.
func (l *List) Errorf(pos Pos, format string, args ...any) {
	l.add(Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Warnf records a warning at pos.
func (l *List) Warnf(pos Pos, format string, args ...any) {
	l.add(Diagnostic{Pos: pos, Warning: true, Message: fmt.Sprintf(format, args...)})
}

// Add records err, if any, and keeps the positions that it carries.
func (l *List) Add(err error) {
	if many, ok := errors.AsType[Errors](err); ok {
		l.add(many...)
	} else if one, ok := errors.AsType[Diagnostic](err); ok {
		l.add(one)
	} else if err != nil {
		l.add(Diagnostic{Message: err.Error()})
	}
}

func (l *List) add(items ...Diagnostic) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, items...)
}

// Err returns the recorded errors as [Errors], sorted by position, or nil.
func (l *List) Err() error {
	if found := l.sorted(false); len(found) > 0 {
		return Errors(found)
	}
	return nil
}

// Warnings returns the recorded warnings, sorted by position.
func (l *List) Warnings() []Diagnostic { return l.sorted(true) }

func (l *List) sorted(warnings bool) []Diagnostic {
	l.mu.Lock()
	defer l.mu.Unlock()
	found := slices.DeleteFunc(slices.Clone(l.items), func(d Diagnostic) bool { return d.Warning != warnings })
	slices.SortFunc(found, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(found)
}
