package server

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// guard refuses requests that another site may have made through the user's browser.
type guard struct {
	// name is the host that the user asked to listen on, which may be a name other than localhost.
	name string
	next http.Handler
}

func (g guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	// The page carries the rest of its policy itself, but this part counts only in a header.
	header.Set("Content-Security-Policy", "frame-ancestors 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")

	switch origin := r.Header.Get("Origin"); {
	case !g.isOwnHost(r):
		http.Error(w, "foreign Host header: use the address that regionsim serve printed", http.StatusForbidden)
	case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
		http.Error(w, "foreign Origin header: only regionsim's own page may use this server", http.StatusForbidden)
	default:
		g.next.ServeHTTP(w, r)
	}
}

// isOwnHost accepts localhost, the name given and the address that the request came in on. Any
// other name could be a stranger's that now resolves to this machine (DNS rebinding). The port is
// free, so that a forwarded one works.
func (g guard) isOwnHost(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	if strings.EqualFold(host, "localhost") || host != "" && strings.EqualFold(host, g.name) {
		return true
	}
	address, err := netip.ParseAddr(host)
	if err != nil {
		return false
	}
	local, ok := r.Context().Value(http.LocalAddrContextKey).(interface{ AddrPort() netip.AddrPort })
	return address.IsLoopback() || ok && address == local.AddrPort().Addr().Unmap()
}
