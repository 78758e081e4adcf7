import java.io.PrintWriter;
import java.nio.file.Path;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/** The Eclipse compiler: compiles each given JDK module's source directory in turn, discarding the class files. */
public class EcjDriver {
    public static void main(String[] args) {
        System.setProperty("jdt.compiler.useSingleThread", "true");
        PrintWriter messages = new PrintWriter(System.err);
        for (String dir : args) {
            String[] line = {"-17", "-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", "none",
                    "--limit-modules", "java.base", dir};
            if (!BatchCompiler.compile(line, messages, messages, null))
                throw new IllegalStateException("compilation failed");
        }
        Common.finish(args.length);
    }
}
