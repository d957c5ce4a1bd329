import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles and runs many small programs in one JVM. Each folder gets a file `printed`, or else `errors`. */
public class Behaviour {
    public static void main(String[] folders) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, java.nio.charset.StandardCharsets.UTF_8);
        for (String name : folders) {
            Path folder = Path.of(name);
            List<String> classPath = new ArrayList<>();
            java.io.StringWriter errors = new java.io.StringWriter();
            boolean compiled = true;
            // Each line names a source root, and then the roots that it is compiled against.
            for (String line : Files.readAllLines(folder.resolve("roots"))) {
                List<String> outputs = Stream.of(line.split(" ")).map(root -> folder.resolve("out").resolve(root).toString()).toList();
                Files.createDirectories(Path.of(outputs.get(0)));
                classPath.add(outputs.get(0));
                List<Path> sources = Files.walk(folder.resolve(line.split(" ")[0])).filter(path -> path.toString().endsWith(".java")).toList();
                List<String> options = List.of("-proc:none", "-d", outputs.get(0), "-cp", String.join(File.pathSeparator, outputs));
                compiled = compiled && compiler.getTask(errors, files, null, options, null, files.getJavaFileObjectsFromPaths(sources)).call();
            }
            Files.writeString(folder.resolve(compiled ? "printed" : "errors"), compiled ? run(classPath) : errors.toString());
        }
    }

    private static String run(List<String> classPath) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, "UTF-8"));
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]), null)) {
            if (loader.findResource("app/Main.class") != null) {
                loader.loadClass("app.Main").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            }
        } catch (java.lang.reflect.InvocationTargetException e) {
            System.out.println("uncaught " + e.getCause());
        }
        return printed.toString("UTF-8");
    }
}
