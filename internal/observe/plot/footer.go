package plot

import (
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	legendSize, legendLeading = vg.Length(9), vg.Length(12)
	noteSize, noteLeading     = vg.Length(8), vg.Length(10)
	sampleWidth               = vg.Length(24)
)

// footer is the legend and the notes. They stand under the panels, where they hide no data.
type footer struct {
	names   []string
	columns int
	pitch   vg.Length // from one legend column to the next
	notes   []string  // wrapped
}

func newFooter(names, notes []string, width vg.Length) footer {
	var f footer
	if len(names) > 0 {
		for _, name := range names {
			name = shorten(name, width-sampleWidth-margin)
			f.names = append(f.names, name)
			f.pitch = max(f.pitch, sampleWidth+3*margin+lettering(legendSize).Width(name))
		}
		most := max(1, int((width+2*margin)/f.pitch))
		f.columns = ceilDiv(len(names), ceilDiv(len(names), most))
	}
	for _, note := range notes {
		f.notes = append(f.notes, wrap(note, width)...)
	}
	return f
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (f footer) height() vg.Length {
	height := noteLeading * vg.Length(len(f.notes))
	if len(f.names) > 0 {
		height += legendLeading * vg.Length(ceilDiv(len(f.names), f.columns))
	}
	return height + margin
}

// draw fills the bottom of the canvas.
func (f footer) draw(c draw.Canvas) {
	label := lettering(legendSize)
	label.YAlign = draw.YCenter
	left := max(c.Min.X, c.Center().X-(f.pitch*vg.Length(f.columns)-2*margin)/2)
	top := c.Min.Y + f.height() - margin
	for i, name := range f.names {
		x, y := left+f.pitch*vg.Length(i%f.columns), top-legendLeading*(vg.Length(i/f.columns)+0.4)
		c.StrokeLine2(penFor(i).line, x, y, x+sampleWidth, y)
		c.DrawGlyphNoClip(penFor(i).marker, vg.Point{X: x + sampleWidth/2, Y: y})
		c.FillText(label, vg.Point{X: x + sampleWidth + margin/2, Y: y}, name)
	}
	note := lettering(noteSize)
	note.XAlign = draw.XCenter
	for i, line := range f.notes {
		y := c.Min.Y + noteLeading*vg.Length(len(f.notes)-1-i) - margin/3
		c.FillText(note, vg.Point{X: c.Center().X, Y: y}, line)
	}
}

// shorten cuts the middle out of a name that is too wide: paths and keys differ at their ends.
func shorten(name string, width vg.Length) string {
	runes := []rune(name)
	for keep := min(100, len(runes)/2); keep > 0 && lettering(legendSize).Width(name) > width; keep-- {
		name = string(runes[:keep]) + "..." + string(runes[len(runes)-keep:])
	}
	return name
}

func wrap(note string, width vg.Length) []string {
	var lines []string
	for _, word := range strings.Fields(note) {
		if last := len(lines) - 1; last >= 0 && lettering(noteSize).Width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
