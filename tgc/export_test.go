package tgc

// These are for the tests outside the package.
var (
	Format      = format
	FormatBytes = formatBytes
	FormatDelta = formatDelta
)
