package scenario

import (
	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/sim/marksweep"
	"github.com/regionsim/regionsim/sim/parallel"
	"github.com/regionsim/regionsim/sim/semispace"
	"github.com/regionsim/regionsim/sim/serial"
	"github.com/regionsim/regionsim/sim/zgc"
)

// builtinCollectors is in the order of menus and of the manual. A line here is all that a new
// collector needs outside its own package.
var builtinCollectors = []collector.Definition{
	balanced.Definition(),
	g1.Definition(),
	serial.Definition(),
	parallel.Definition(),
	zgc.Definition(),
	semispace.Definition(),
	marksweep.Definition(),
}
