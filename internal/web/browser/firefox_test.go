package browser

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/long"
	"github.com/regionsim/regionsim/units"
)

func TestFirefox(t *testing.T) {
	long.Only(t)
	downloads := t.TempDir()
	f := startFirefox(t, downloads)
	for _, address := range []string{reportURL(t, builtin(t, "generations")), static(t, "generations")} {
		f.call("WebDriver:Navigate", fmt.Sprintf(`{"url": %q}`, address))
		f.shows(".caption", "Before:")
		f.press("#forward", rightArrow)
		f.shows(".caption", "Chosen: 32 regions")
		f.click("#forward")
		f.shows(".caption", "32 regions freed")
	}
	f.press(heapSlider, rightArrow)
	f.shows(".facts", "20 MiB heap")
	f.click("#download")
	assert.Equal(t, 20*units.MiB,
		awaitScenario(t, filepath.Join(downloads, "generations_heap.size-20m.yaml")).Heap.Size)
}

// rightArrow is WebDriver's code for that key.
const rightArrow = `\ue014`

// firefox is driven by its own protocol, Marionette, since Debian has no driver for it.
type firefox struct {
	t       *testing.T
	conn    net.Conn
	replies *bufio.Reader
}

func startFirefox(t *testing.T, downloads string) firefox {
	path, err := exec.LookPath("firefox-esr")
	if err != nil {
		t.Skip("no browser: this test needs firefox-esr on PATH")
	}
	// Its helpers may still be writing here when the test ends, which t.TempDir would take amiss.
	profile, err := os.MkdirTemp("", "firefox") //nolint:usetesting // see above
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	preferences := fmt.Sprintf(`user_pref("marionette.port", 0); user_pref("browser.download.folderList", 2); user_pref("browser.download.dir", %q);`, downloads)
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o600))
	cmd := exec.CommandContext(t.Context(), path, "--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env = append(os.Environ(), "HOME="+profile)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })

	f := firefox{t: t}
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		require.NoError(t, err)
		f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		require.NoError(t, err)
	}, patience, 100*time.Millisecond)
	t.Cleanup(func() { _ = f.conn.Close() })
	require.NoError(t, f.conn.SetDeadline(time.Now().Add(5*patience)))
	f.replies = bufio.NewReader(f.conn)
	f.read() // its greeting
	f.call("WebDriver:NewSession", "{}")
	f.call("WebDriver:SetWindowRect", `{"width": 1280, "height": 900}`)
	return f
}

// read returns the next message, which is sent as LENGTH:JSON.
func (f firefox) read() []byte {
	var length int
	_, err := fmt.Fscanf(f.replies, "%d:", &length)
	require.NoError(f.t, err)
	message := make([]byte, length)
	_, err = io.ReadFull(f.replies, message)
	require.NoError(f.t, err)
	return message
}

func (f firefox) call(command, parameters string) json.RawMessage {
	f.t.Helper()
	message := fmt.Sprintf("[0, 0, %q, %s]", command, parameters)
	_, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message)
	require.NoError(f.t, err)
	var reply [4]json.RawMessage // type, id, error, result
	require.NoError(f.t, json.Unmarshal(f.read(), &reply))
	require.Equal(f.t, "null", string(reply[2]), command)
	return reply[3]
}

func (f firefox) find(selector string) string {
	f.t.Helper()
	var found struct {
		Value struct {
			ID string `json:"element-6066-11e4-a52e-4f735466cecf"`
		}
	}
	require.NoError(f.t, json.Unmarshal(f.call("WebDriver:FindElement",
		fmt.Sprintf(`{"using": "css selector", "value": %q}`, selector)), &found))
	return found.Value.ID
}

func (f firefox) click(selector string) {
	f.t.Helper()
	f.call("WebDriver:ElementClick", fmt.Sprintf(`{"id": %q}`, f.find(selector)))
}

func (f firefox) press(selector, key string) {
	f.t.Helper()
	f.call("WebDriver:ExecuteScript",
		fmt.Sprintf(`{"script": "document.querySelector(arguments[0]).focus()", "args": [%q]}`, selector))
	f.call("WebDriver:PerformActions", fmt.Sprintf(
		`{"actions": [{"type": "key", "id": "keys", "actions": [{"type": "keyDown", "value": "%s"}, {"type": "keyUp", "value": "%[1]s"}]}]}`, key))
}

func (f firefox) shows(selector, text string) {
	f.t.Helper()
	script := fmt.Sprintf(`{"script": "return document.querySelector(arguments[0])?.innerText", "args": [%q]}`,
		selector)
	var got string
	for deadline := time.Now().Add(patience); !strings.Contains(got, text) &&
		time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		got = strings.ReplaceAll(string(f.call("WebDriver:ExecuteScript", script)), "\u00a0", " ")
	}
	require.Contains(f.t, got, text)
}
