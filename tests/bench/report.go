//go:build unix

package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
)

// column is one measure, of which less is better.
type column struct {
	title, format string
	value         func(side) float64
	// compiles marks a measure of the compiler.
	compiles bool
}

var columns = []column{
	{"Generate, s", "%.2f", func(s side) float64 { return s.generate.Wall.Seconds() }, false},
	{"Generate, CPU s", "%.2f", func(s side) float64 { return s.generate.CPU.Seconds() }, false},
	{"Generate, MB", "%.0f", func(s side) float64 { return s.generate.Megabytes }, false},
	{"Source, MB", "%.1f", func(s side) float64 { return float64(s.size.bytes) / 1e6 }, false},
	{"Source, 1,000 lines", "%.0f", func(s side) float64 { return float64(s.size.lines) / 1e3 }, false},
	{"Compile, CPU s", "%.1f", func(s side) float64 { return s.SDK.CPU.Seconds() }, true},
	{"Compile, MB", "%.0f", func(s side) float64 { return s.SDK.Megabytes }, true},
}

var programColumns = []column{
	{"The SDK and the program, CPU s", "%.1f", func(s side) float64 { return s.Program.CPU.Seconds() }, true},
	{"With pulumi-kubernetes, CPU s", "%.1f", func(s side) float64 { return s.Program.plus(s.Kubernetes).CPU.Seconds() }, true},
	{"With pulumi-kubernetes, MB", "%.0f", func(s side) float64 { return s.Program.plus(s.Kubernetes).Megabytes }, true},
}

// ratio returns the baseline's figure over ours, or 0 if it has none. After a stop at the cap, it is a lower bound.
func (col column) ratio(c comparison) (ratio float64, bound string) {
	switch failed := c.baseline.SDK.Err() != nil && col.compiles; {
	case c.baseline.generate.Err() != nil, col.value(c.baseline) == 0, failed && !c.baseline.SDK.hitCap():
		return 0, ""
	case failed:
		bound = ">"
	}
	return col.value(c.baseline) / col.value(c.ours), bound
}

func report(comparisons []comparison) {
	fmt.Print("\nEach cell: ours / the baseline's (their ratio). A compiler that hit the memory cap is marked >.\n")
	printTable(comparisons, slices.DeleteFunc(slices.Clone(columns), func(col column) bool { return col.compiles && !wanted("compile") }))
	if *chartFile != "" {
		must(os.WriteFile(*chartFile, []byte(chart(comparisons)), 0o666))
	}
}

func reportPrograms(comparisons []comparison) {
	var programs []comparison
	for _, c := range comparisons {
		if c.ours.Kind != "" {
			c.name += ", " + c.ours.Kind
			programs = append(programs, c)
		}
	}
	if len(programs) > 0 {
		fmt.Print("\nThe first build of a program that installs the chart and declares one resource.\n")
		printTable(programs, programColumns)
	}
}

func printTable(comparisons []comparison, shown []column) {
	header := []string{"Project"}
	for _, col := range shown {
		header = append(header, col.title)
	}
	printHeader(header...)
	logs, counts := make([]float64, len(shown)), make([]float64, len(shown))
	for _, c := range comparisons {
		cells := []string{c.name}
		for i, col := range shown {
			cell := fmt.Sprintf(col.format+" / not run", col.value(c.ours))
			if c.baseline.generate.Err() != nil || c.baseline.SDK.Err() != nil {
				cell = fmt.Sprintf(col.format+" / fails", col.value(c.ours))
			}
			if ratio, bound := col.ratio(c); ratio > 0 {
				cell = fmt.Sprintf(col.format+" / %s"+col.format+" (%s%.1fx)", col.value(c.ours), bound, col.value(c.baseline), bound, ratio)
				logs[i], counts[i] = logs[i]+math.Log(ratio), counts[i]+1
			}
			cells = append(cells, cell)
		}
		printRow(cells...)
	}
	means := []string{"Geometric mean"}
	for i := range shown {
		means = append(means, fmt.Sprintf("%.1fx", math.Exp(logs[i]/counts[i])))
	}
	printRow(means...)
}

func printHeader(titles ...string) {
	fmt.Println()
	printRow(titles...)
	fmt.Println("|" + strings.Repeat(" --- |", len(titles)))
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// chart draws a panel of bars for generation time, source size and compile time, each with its target.
func chart(comparisons []comparison) string {
	const labelWidth, panelWidth, barWidth, rowHeight, top = 150, 240, 180, 20, 50
	var rows []comparison
	for _, c := range comparisons {
		if c.baseline.generate.Err() == nil {
			rows = append(rows, c)
		}
	}
	height := top + rowHeight*len(rows)
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">`+"\n", labelWidth+3*panelWidth, height+25)
	svg.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	for i, c := range rows {
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`+"\n", labelWidth-10, top+i*rowHeight+12, c.name)
	}
	for p, panel := range []struct {
		title  string
		column column
		target float64
	}{{"Times faster to generate", columns[0], 20}, {"Times less source, in bytes", columns[3], 5}, {"Times less CPU to compile", columns[5], 5}} {
		left, largest := float64(labelWidth+p*panelWidth), panel.target
		for _, c := range rows {
			ratio, _ := panel.column.ratio(c)
			largest = max(largest, ratio)
		}
		fmt.Fprintf(&svg, `<text x="%.0f" y="30" font-weight="bold">%s</text>`+"\n", left, panel.title)
		x := left + barWidth*panel.target/largest
		fmt.Fprintf(&svg, `<path d="M%.0f %dV%d" stroke="#c44" stroke-dasharray="3"/><text x="%.0f" y="%d" fill="#c44" text-anchor="middle">target %.0fx</text>`+"\n", x, top-5, height, x, height+15, panel.target)
		for i, c := range rows {
			ratio, bound := panel.column.ratio(c)
			width, y := barWidth*ratio/largest, top+i*rowHeight
			if ratio == 0 {
				fmt.Fprintf(&svg, `<text x="%.0f" y="%d" fill="#888">no baseline</text>`+"\n", left, y+12)
				continue
			}
			fmt.Fprintf(&svg, `<rect x="%.0f" y="%d" width="%.0f" height="15" fill="#47a"/><text x="%.0f" y="%d">%s%.1f</text>`+"\n",
				left, y, width, left+width+4, y+12, strings.ReplaceAll(bound, ">", "&gt;"), ratio)
		}
	}
	return svg.String() + "</svg>\n"
}
