package jvmflags

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// onJDK17 is a context in which every other key is 0.
var onJDK17 = Context{Heap: defaults.Heap, Collectors: collectors, Get: func(key string) (string, error) {
	if key == "jdk" {
		return "17", nil
	}
	return "0", nil
}}

// kept has G1, a heap of 1g and four workers, as people keep them. ´ stands for a backquote.
var kept = map[string]string{
	"argument file":        "# java options, don't edit\n-XX:+UseG1GC # it's java's default\n\n# heap\n-Xmx1g\n#-Xmx2g\n\"-XX:ParallelGCThreads=4\"\n-cp\nlib\nMain\n",
	"Windows":              "\ufeff# heap\r\n-XX:+UseG1GC\r\n-Xmx1g\r\n-XX:ParallelGCThreads=4\r\n",
	"apostrophes":          "-Downer=O'Brien\n-XX:+UseG1GC\n-Xmx1g\n-Dother=O'Neil\n-XX:ParallelGCThreads=4",
	"spaces in a value":    "-XX:+UseG1GC\n-XX:OnOutOfMemoryError=\"kill -9 %p\"\n--add-opens java.base/java.io=ALL-UNNAMED\n-Xmx1g\n-XX:ParallelGCThreads=4",
	"unquoted command":     "-XX:+UseG1GC\n-XX:OnOutOfMemoryError=kill -9 %p\n-Xmx1g\n-XX:ParallelGCThreads=4",
	"spaces in paths":      `java -javaagent:"/a b/c.jar" -XX:HeapDumpPath="/a b" -Dx="a -jar b" -XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4 Main`,
	"spaces in a variable": "A=\"-Dx='a b' -XX:+UseG1GC\"\nCMD=\"java $A -Xmx1g -XX:ParallelGCThreads=4 Main\"\nnohup $CMD &",
	"close comments":       "-XX:+UseG1GC#gc\n-Xmx1g#heap\n-XX:CompileCommand=exclude,A#b -XX:ParallelGCThreads=4",
	"all in quotes":        `"-XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4"`,
	"Kotlin":               `tasks.test { jvmArgs("-Xmx1g", "-XX:+UseG1GC", "-XX:ParallelGCThreads=4") }`,
	"colour":               "\x1b[01;31m\x1b[K-XX:+UseG1GC\x1b[m\x1b[K -Xmx1g -XX:ParallelGCThreads=4",
	"gates":                "14-:-XX:+UseG1GC\n17:-Xmx1g\n11-21:-XX:ParallelGCThreads=4\n8:-XX:+PrintGCDetails\n-Djava.io.tmpdir=${ES_TMPDIR}",
	"script": `#!/bin/sh
		# Don't run java as root.
		HEAP=1g
		JVM_OPTS="$JVM_OPTS -XX:+UseG1GC"
		JVM_OPTS="-Xmx${HEAP} $JVM_OPTS" # the heap
		FOUND=´echo $JVM_OPTS | wc -w´
		JVM_OPTS+=" -XX:ParallelGCThreads=${THREADS:-4}"
		echo "starting with $JVM_OPTS"
		exec "$JAVA_HOME/bin/java" $JVM_OPTS -cp "$CLASSPATH" com.example.Main "$@"`,
	"two variables": "export KAFKA_HEAP_OPTS=\"-Xmx1g\"\nexport KAFKA_JVM_PERFORMANCE_OPTS='-server -XX:+UseG1GC -XX:ParallelGCThreads=4'",
	"several lines": "GC_TUNE=\" \\\n-XX:+UseG1GC \\\n-XX:ParallelGCThreads=4 \\\n\"\nSOLR_JAVA_MEM=\"-Xmx1g\"",
	"array":         "OPTS=(\n  '-XX:+UseG1GC' # the default\n  -Xmx1g\n)\njava \"${OPTS[@]}\" -XX:ParallelGCThreads=4 Main",
	"default":       `JAVA_OPTS="${JAVA_OPTS:--Xmx1g -XX:+UseG1GC}"; : ${GC_OPTS:="-XX:ParallelGCThreads=4"}`,
	"prepended":     "A=-Xmx1g\nA=\"-Xmx2g $A -XX:+UseG1GC -XX:ParallelGCThreads=4\"",
	"cmd":           "REM don't use -Xmx2g\r\nset JAVA_OPTS=-Xmx1g -XX:+UseG1GC\r\nset \"JAVA_OPTS=%JAVA_OPTS% -XX:ParallelGCThreads=4\"",
	"PowerShell":    `$env:JAVA_OPTS = "-Xmx1g -XX:+UseG1GC -XX:ParallelGCThreads=4"`,
	"spark-submit":  `spark-submit --master yarn --conf "spark.executor.extraJavaOptions=-XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4" app.jar`,
	"spark options": `--master yarn --conf spark.executor.extraJavaOptions="-XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4"`,
	"spark file":    "spark.master yarn\nspark.executor.extraJavaOptions  -XX:+UseG1GC -Xmx1g -XX:ParallelGCThreads=4\nspark.eventLog.enabled true",
	"docker":        "docker run --rm -m 2g -p 80:80 \\\n -e JAVA_OPTS='-Xmx1g -XX:+UseG1GC' --env=JAVA_TOOL_OPTIONS=-XX:ParallelGCThreads=4 app:1",
	"Dockerfile": "FROM eclipse-temurin:17\nENV JAVA_TOOL_OPTIONS -XX:+UseG1GC\nENV A=1 JDK_JAVA_OPTIONS=\"-Xmx1g\"\nWORKDIR /opt/java\n" +
		`CMD ["java","-XX:ParallelGCThreads=4", "-jar", "app.jar"]`,
	"sh -c": "ENV JAVA_OPTS=\"-Xmx1g -XX:+UseG1GC\"\n" + `ENTRYPOINT ["sh", "-c", "exec java $JAVA_OPTS -XX:ParallelGCThreads=4 -jar app.jar"]`,
	"Kubernetes": `containers:
		- name: app # the team's own
		  command: ["java"]
		  args:
		    - -Xmx1g
		    - $(MORE)
		    - -jar
		    - app.jar
		  env:
		    - name: JAVA_TOOL_OPTIONS
		      value: "-XX:+UseG1GC"
		    - name: MORE
		      value: >-
		        -Dlist=a,b
		        -XX:ParallelGCThreads=4
		  ports: [80]`,
	"compose": "services:\n  es:\n    image: es:8\n    environment:\n      - \"ES_JAVA_OPTS=-Xmx1g -XX:+UseG1GC\"\n      - GC=-XX:ParallelGCThreads=4",
	"mapping": "environment:\n  JAVA_OPTS: -Xmx1g -XX:+UseG1GC\n  TZ: UTC\n  GC_OPTS: '-XX:ParallelGCThreads=4'",
	"flow":    "command: [java, -Xmx1g, -XX:+UseG1GC, -XX:ParallelGCThreads=4]",
	"JSON":    `{"name":"app","vmArgs":["-Xmx1g","-XX:+UseG1GC"],"env":{"JAVA_OPTS":"-XX:ParallelGCThreads=4"}}`,
	"systemd": "[Unit]\nDescription=Bob's java service\n[Service]\n; -Xmx2g\nEnvironment=\"JAVA_OPTS=-Xmx1g -XX:+UseG1GC\" \"TZ=UTC\"\n" +
		"ExecStart=/usr/bin/java $JAVA_OPTS \\\n  -XX:ParallelGCThreads=4 -jar app.jar\nRestart=always",
	"gradle":  "org.gradle.daemon=true\norg.gradle.jvmargs=-Xmx1g -XX\\:+UseG1GC -XX\\:ParallelGCThreads\\=4",
	"Groovy":  "jvmArgs = ['-Xmx1g', '-XX:+UseG1GC']\njvmArgs '-XX:ParallelGCThreads=4'",
	"wrapper": "wrapper.java.command=java\nwrapper.java.additional.1=-Xmx1g\nwrapper.java.additional.2=-XX:+UseG1GC\nwrapper.java.additional.3=-XX:ParallelGCThreads=4",
	"XML":     "<!-- -Xmx2g -->\n<argLine>-Xmx1g -XX:+UseG1GC</argLine>\n<option value=\"-XX:ParallelGCThreads=4\"/>",
	"ps":      "app  4711  2.0 11.3 ?  Ssl  09:14  1:02 /usr/bin/java -Xmx1g -XX:+UseG1GC -XX:ParallelGCThreads=4 Main",
}

func TestFlagsAsPeopleKeepThem(t *testing.T) {
	for name, text := range kept {
		got, err := Translate(strings.ReplaceAll(text, "´", "`"), onJDK17)
		if assert.NoError(t, err, name) {
			assert.Equal(t, "collector=g1 heap.size=1g workers=4", spelled(got.Settings), name)
			assert.Empty(t, got.Unapplied, name)
			assert.Empty(t, got.Unmodelled, name)
		}
	}
}

func TestAFlagThatIsNotAppliedIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"java -Xmx1g Main -Xmx2g -XX:+PrintGC":                                             "after the main class or the jar: -Xmx2g",
		"-Xmx1g\n-jar\napp.jar\n-XX:+UseZGC":                                               "the jar: -XX:+UseZGC",
		"-Xmx1g\nMain\nargument\n-Xmn8m":                                                   "the jar: -Xmn8m",
		"ENTRYPOINT [\"java\", \"-Xmx1g\", \"-jar\", \"a.jar\"]\nCMD [\"-Xmn8m\"]":         "the jar: -Xmn8m",
		"java -Xmx1g -DargLine=-Xmx2g Main":                                                "the jar: -Xmx2g",
		"-Xmx1g\n8-13:-XX:+UseConcMarkSweepGC":                                             "another JDK than 17, which --jdk changes: 8-13:-XX:+UseConcMarkSweepGC",
		"OPTS=-Xmn8m\nOPTS=-Xmx1g":                                                         "a later OPTS replaces: -Xmn8m",
		"java -Xmx1g A\njava -Xmn8m B":                                                     "a second java command: -Xmn8m",
		"A_OPTS=-Xmx2g\nB_OPTS=-Xmx1g":                                                     "overrides: -Xmx2g",
		"- name: JAVA_OPTS\n  value: -Xmn8m\n- name: JAVA_OPTS\n  value: -Xmx1g":           "a later JAVA_OPTS replaces: -Xmn8m",
		"spark.executor.extraJavaOptions -Xmx1g\nspark.driver.extraJavaOptions -Xmn8m":     "than spark.executor.extraJavaOptions: -Xmn8m",
		"--driver-java-options '-Xmn8m -ea' --conf spark.executor.extraJavaOptions=-Xmx1g": "than spark.executor.extraJavaOptions: -Xmn8m",
		"SOLR_HEAP=4g\nOPTS=-Xmx1g":                                                        "and the like: SOLR_HEAP=4g",
		"H=8m\njava -Xmx1g Main -Xmn$H":                                                    "the jar: -Xmn$H",
		`-Dx="a -Xmx2g" -Xmx1g`:                                                            "the jar: -Xmx2g",
		`[ "$A" = big ] && OPTS=-Xmx1g`:                                                    "as if each held: -Xmx1g",
		"UseG1GC -Xmx1g":                                                                   "do not start with -XX: UseG1GC",
		"if [ -n \"$BIG\" ]; then\n  OPTS=-Xmx1g\nfi":                                      "as if each held: -Xmx1g",
		"OPTS=\"-Xmx1g -Xmn${YOUNG}\"":                                                     "-Xmn${YOUNG} (not expanded)",
		"OPTS=\"-Xmx1g $GC_OPTS\"":                                                         "$GC_OPTS (not expanded)",
	} {
		got, err := Translate(text, onJDK17)
		require.NoError(t, err, text)
		assert.Equal(t, "heap.size=1g", spelled(got.Settings), text)
		warnings := slices.Concat(got.Unapplied, got.Unmodelled)
		if assert.Len(t, warnings, 1, text) {
			assert.True(t, strings.HasSuffix(warnings[0], want), "%s: %s", text, warnings[0])
		}
	}
}

func TestVariablesThatDoubleAreRefused(t *testing.T) {
	_, err := Translate("A=-Xmx1g\n"+strings.Repeat("A=\"$A $A\"\n", 60), onJDK17)
	assert.ErrorContains(t, err, "more than the limit")
}
