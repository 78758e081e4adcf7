package plot

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	paper     = color.White
	gridColor = color.Gray{Y: 225}
	neutral   = color.Gray{Y: 70}

	// colors is Okabe and Ito's palette, less its yellow, which is too faint for a line.
	colors = []color.NRGBA{
		{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {0, 0, 0, 255},
		{204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255},
	}
	dashes = [][]vg.Length{nil, {5, 2}, {1.5, 1.5}, {5, 1.5, 1.5, 1.5}}
	// Open markers leave those beneath them visible where lines coincide.
	markers = []draw.GlyphDrawer{
		draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{}, draw.PlusGlyph{},
	}
)

// pen is how one line looks. The three lists have coprime lengths, so no two lines look alike.
type pen struct {
	line   draw.LineStyle
	marker draw.GlyphStyle
}

func penFor(index int) pen {
	if index < 0 {
		return pen{
			draw.LineStyle{Color: neutral, Width: 1},
			draw.GlyphStyle{Color: neutral, Radius: 2, Shape: draw.CircleGlyph{}},
		}
	}
	ink := colors[index%len(colors)]
	return pen{
		line:   draw.LineStyle{Color: ink, Width: 1, Dashes: dashes[index%len(dashes)]},
		marker: draw.GlyphStyle{Color: ink, Radius: 2.6, Shape: markers[index%len(markers)]},
	}
}

// faint lets what lies beneath show through. The wider line keeps a pale colour visible.
func (p pen) faint() pen {
	ink := color.NRGBAModel.Convert(p.line.Color).(color.NRGBA)
	ink.A = 90
	p.line.Color, p.marker.Color, p.line.Width = ink, ink, 2*p.line.Width
	return p
}

func lettering(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: font.From(plot.DefaultFont, size), Handler: plot.DefaultTextHandler}
}
