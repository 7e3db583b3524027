/* The rules of modscope-formats(5), each on a file small enough to read by eye. */
#include "io/files.h"

typedef struct text_case {
    const char *name, *text;
    const char *graph; /* as spell_graph writes it; NULL for any, and "!" for a failure */
    const char *facts; /* of the notes or the failure, or NULL */
    ms_load_options options;
} text_case;

#define PATH "a-b:1 b-c:2 c-d:3"
#define NUMBERED "0-1:1 1-2:2 2-3:3"
#define BODY "0,1,0,0\n1,0,2,0\n0,2,0,3\n0,0,3,0\n"
#define NAMED "a,0,1,0,0\nb,1,0,2,0\nc,0,2,0,3\nd,0,0,3,0\n"
#define CITIES                                                                                     \
    ";a;b;c;d\r\na;0;206;429;1504\r\nb;206;0;233;1308\r\nc;429;233;0;1075\r\nd;1504;1308;1075;0"
#define POINTS "p,0.5,1\nq,0.75,2.5\nr,9,9.5\ns,9.5,8\nt,9.75,7\n"
#define XML "<graphml><key id='w' for='edge' attr.name='weight'><default>4</default></key>"

/* clang-format off */
static const text_case cases[] = {
    /* Cells */
    {"bars", "|a|b|c|d\na|0|1|0|0\nb|1|0|2|0\nc|0|2|0|3\nd|0|0|3|0\n", PATH, "bars", {0}},
    {"quoted tab", "source,target,weight,type\na,\"t\tx\",2,Undirected\n", "a-t\tx:2", "commas", {0}},
    {"blanks around quotes", "a , \"b \"\"x\"\"\" , 1\n \"c,d\" ,a,2\n", "a-b \"x\":1 a-c,d:2", NULL, {0}},
    {"quotes between blanks", "\"a \"\"x\"\"\" b 1\nb \"c d\" 2\n", "a \"x\"-b:1 b-c d:2", NULL, {0}},
    {"title and header alone", "Table 1\nsource,target,weight\n", "!", NULL, {0}},
    {"carriage returns", "a,b,1\rb,c,2\rc,d,3", PATH, NULL, {0}},
    {"doubled line ends", "a,b,1\r\r\nb,c,2\r\r\nc,d,3\r\r\n", PATH, NULL, {0}},
    {"padded cells", " a , b , 1 \n b\xc2\xa0, c ,2\n\"c\" , d,3\n", PATH, NULL, {0}},
    {"aligned columns", "   a  b  c  d\na  0  1  0  0\nb  1  0  2  0\nc  0  2  0  3\nd  0  0  3  0\n", PATH, NULL, {0}},
    {"quotes and breaks", "\"a\"\"\",\"b\nb\",1\n5\" c,d,2\n", "a\"-b\nb:1 5\" c-d:2", NULL, {0}},
    {"text after quotes", "\"a,\" x,b,1\nb,\"c\"\"\"d \"e\" f ,2\n\"g\nh\"i,b,3\n", "a, x-b:1 b-c\"d \"e\" f:2 b-g\nhi:3", NULL, {0}},
    {"quotes not doubled", "\"a \"x\" y\",b,1\nb,\"c\",2\n", "a \"x\" y-b:1 b-c:2", NULL, {0}},
    {"open quote", "a,b,1\nb,c,2\n\"c,d,3\nd,e,4\n", "!", ":3:|quote is not closed", {0}},
    {"semicolons in names", "k;x,k;y,1\nk;y,k;z,2\n", "k;x-k;y:1 k;y-k;z:2", NULL, {0}},
    {"decimal commas, tabs", "a\tb\t0,5\nb\tc\t1,250\n", "a-b:0.5 b-c:1.25", "decimal commas", {0}},
    {"decimal commas, blanks", "a b 0,5\nb c 1,25\n", "!", "decimal commas|`as=edges`", {0}},
    {"the same as edges", "a b 0,5\nb c 1,25\n", "a-b:0.5 b-c:1.25", "decimal commas", {.as = MS_AS_EDGES}},
    {"thousands", "a\tb\t1,250\nb\tc\t2,000.5\n", "a-b:1250 b-c:2000.5", NULL, {0}},
    {"either comma", "a\tb\t1,250\nb\tc\t2\n", "!", ":1:|1,250|decimals or thousands", {0}},
    {"separator line", "sep=;\na;b;1\nb;c;2\nc;d;3\n", PATH, NULL, {0}},
    {"encoding", "Zo\xeb,b,1\nb,c,2\n", "Zoë-b:1 b-c:2", NULL, {.encoding = "CP1252"}},
    {"other bytes", "Zo\xeb,b,1\nb,c,2\n", "Zo\xeb-b:1 b-c:2", "Zo\\xEB|`encoding`", {0}},
    {"unknown encoding", "a,b\n", "!", "unknown encoding", {.encoding = "nonesuch"}},
    /* Titles, comments and headers */
    {"titles and footer", "Table 2\nSaved,today\n\n,a,b,c,d\n" NAMED "\nSource: a survey\n", PATH, "2 lines above|below the table", {0}},
    {"offset table", ",,,,,\n,,a,b,c,d\n,a,0,1,0,0\n,b,1,0,2,0\n,c,0,2,0,3\n,d,0,0,3,0\n", PATH, NULL, {0}},
    {"comments", "% one\na b 1 # first\n#x y 9\nb c 2\nc d 3\n", PATH, "2 comment lines", {0}},
    {"hashtags", "#a #b 1\n#b #c 2\n", "#a-#b:1 #b-#c:2", NULL, {0}},
    {"marked header", "#source,target,weight\na,b,1\nb,c,2\nc,d,3\n", PATH, NULL, {0}},
    {"two words", "gene1,gene2\na,b\nb,c\n", "a-b:1 b-c:1", NULL, {0}},
    {"no header", "node1,node2\nnode2,node3\n", "node1-node2:1 node2-node3:1", "no header", {0}},
    {"counting header", "0,1,2,3\n" BODY, NUMBERED, NULL, {0}},
    {"counting header of edges", "0,1\n0,1\n1,2\n2,3\n", "0-1:1 1-2:1 2-3:1", NULL, {0}},
    {"counting first edge", "0,1\n1,2\n2,3\n", "0-1:1 1-2:1 2-3:1", "took line 1 for data", {0}},
    {"ids on top", "7,5,11,9\n" BODY, "7-5:1 5-11:2 11-9:3", NULL, {0}},
    {"ids beside", "7,0,1,0,0\n5,1,0,2,0\n11,0,2,0,3\n9,0,0,3,0\n", "7-5:1 5-11:2 11-9:3", NULL, {0}},
    {"names beside", NAMED, PATH, NULL, {0}},
    {"spreadsheet error", "#DIV/0!,1,0,0\n1,0,2,0\n0,2,0,3\n0,0,3,0\n", "!", ":1:|#DIV/0!", {0}},
    {"damaged first edge", "1,2,about 1\n2,3,2\n3,4,3\n4,5,1\n", "!", ":1:|about 1", {0}},
    {"short first edge", "a,b\nb,c,2\nc,d,3\n", "!", ":1:|2 fields", {0}},
    {"cut last edge", "a,b,1\nb,c,2\nc", "!", ":3:|1 field", {0}},
    /* Matrices */
    {"blank triangle", ",1,,\n,,2,\n,,,3\n,,,\n", NUMBERED, "mirrored the upper", {0}},
    {"blank triangle, named rows", "a,,,,\nb,1,,,\nc,0,2,,\nd,0,0,3,\n", PATH, "lower", {0}},
    {"blank isolated node", ",,1,\n,,,\n1,,,2\n,,2,\n", "0-2:1 1 2-3:2", "1 isolated", {0}},
    {"ragged, no diagonal", "1\n0 2\n0 0 3\n5 0 0 0\n", "0-1:1 0-4:5 1-2:2 2-3:3", "without its diagonal", {0}},
    {"ragged upper", "1 1 0 0\n1 2 0\n1 3\n1\n", NUMBERED, "with its diagonal", {0}},
    {"ragged and named", "a\nb\t1\nc\t0\t2\nd\t0\t0\t3\n", PATH, NULL, {0}},
    {"asymmetric", "0,1.5,0\n0,0,2\n3,0,0\n", "0>1:1.5 1>2:2 2>0:3", "a directed 3x3", {0}},
    {"triangle of arcs", "0,1.5,0\n0,0,2\n0,0,0\n", "0>1:1.5 1>2:2", NULL, {.directed = true}},
    {"kept diagonal", "4,1.5,0\n0,0,2\n0,0,inf\n", "0-0:4 0-1:1.5 1-2:2", NULL, {.keep_diagonal = true}},
    {"variables without values", "\"\",\"a\",\"b\",\"c\"\n\"a\",NA,NA,NA\n\"b\",NA,1,0.5\n\"c\",NA,0.5,1\n", "a b-c:0.5", "4 missing cells|isolated node (a)", {0}},
    {"lost row", "0,1,0,0,4\n1,0,2,0,0\n0,2,0,3,0\n0,0,3,0,1\n", "!", "4 rows and 5 columns", {0}},
    {"cross table", ",b,c,d,e\na,1,0,0,0\nb,0,2,0,0\nc,0,0,3,1\n", "!", "[as=matrix]", {0}},
    {"cross table joined", ",b,c,d\na,1,0,0\nb,0,2,0\nc,0,0,3\n", PATH, "by name", {.as = MS_AS_MATRIX}},
    {"square features", ",x,y,z\na,1,2.5,3\nb,4,5,6\nc,7,8,10\n", "!", "[as=features]", {0}},
    {"distances", "\xef\xbb\xbf" CITIES, "!", "probably distances|[as=distances] [as=matrix]", {0}},
    {"distances chosen", CITIES, "a-b:1 b-c:1 c-d:1", "1-neighbour", {.as = MS_AS_DISTANCES, .construction.neighbors = 1}},
    {"distances as weights", CITIES, NULL, "4x4 matrix", {.as = MS_AS_MATRIX}},
    {"similarities", "0,9,1,2\n9,0,1,1\n1,1,0,8\n2,1,8,0\n", NULL, "4x4 matrix", {0}},
    {"complete graph", "0,1,1\n1,0,1\n1,1,0\n", "0-1:1 0-2:1 1-2:1", NULL, {0}},
    {"missing distance", "0,1.5,NA\n1.5,0,2\nNA,2,0\n", "!", ":1:|distance is missing", {.as = MS_AS_DISTANCES}},
    /* Edge lists */
    {"ids are labels", "007,7\n7,Nan\nNA,007\n", "007-7:1 007-NA:1 7-Nan:1", NULL, {0}},
    {"ids in order", "30 4\n4 100\n9000000000 30\n", "4-30:1 4-100:1 30-9000000000:1", NULL, {0}},
    {"ids as reals", "1.0e+00 2.0e+00 .5\n2 1e+05 2\n", "1-2:0.5 2-100000:2", NULL, {0}},
    {"index first", ",u,v,n\n0,a,b,1\n1,b,c,2\n2,c,d,3\n", PATH, NULL, {0}},
    {"columns by name", "Weight,To,From\n1,b,a\n2,c,b\n3,d,c\n", PATH, NULL, {0}},
    {"both directions", "a,b,1\nb,a,2\nb,c,-4\nc,c,5\na,b,1\n", "a-b:4 b-c:-4", "1 repeat|1 pair|1 self-loop", {0}},
    {"arcs", "a,b,1\nb,a,2\n", "a>b:1 b>a:2", NULL, {.directed = true}},
    {"loop counts twice", "a,b,1\na,a,2\n", "a-a:4 a-b:1", NULL, {.keep_diagonal = true}},
    {"loop in a mirrored list", "a,b,1\nb,a,1\na,a,2\n", "a-a:4 a-b:1", "counts once", {.keep_diagonal = true}},
    {"mixed types", "Source,Target,Type\na,b,Directed\nb,c,Undirected\n", "a>b:1 b>c:1 c>b:1", "both ways", {0}},
    {"directed by comment", "# Directed graph\n1\t2\n2\t3\n3\t4\n", "1-2:1 2-3:1 3-4:1", "`directed`", {0}},
    {"missing weight", "a,b,1\nb,c,\n", "a-b:1 c", "1 edge without a weight", {0}},
    {"infinite weight", "a,b,1\nb,c,inf\n", "!", ":2:|b and c is infinite", {0}},
    {"weight by number", "1 2 7 900\n2 3 8 901\n", "1-2:7 2-3:8", NULL, {.weight = "3"}},
    {"no weights", "a,b,5\nb,c,6\n", "a-b:1 b-c:1", NULL, {.weight = "none"}},
    {"unknown weight", "from,to,n\na,b,5\n", "!", "no column m|[weight=n]", {.weight = "m"}},
    {"dictionaries", "a b {'c': 'x, y', 'weight': np.float64(0.5)}\nb c {}\n", "a-b:0.5 b-c:1", NULL, {0}},
    {"points or edges", "x,y\n1,2\n3,4\n5,9\n", "!", "[as=edges] [as=features]", {0}},
    {"weight of a matrix", BODY, "!", "`weight` needs", {.weight = "w"}},
    {"names by id", "1 2\n2 4\n4 1\n4 2\n", "a-b:1 a-d:1 b-d:2", NULL, {.names_file = "names.tsv"}},
    {"names of a matrix", BODY, PATH, "names.tsv", {.names_file = "names.tsv"}},
    {"names with commas", "0,1.5\n1.5,0\n", "Lee, Ann-Okafor, Ben:1.5", NULL, {.names_file = "people.txt"}},
    {"too few names", BODY, "!", "people.txt|2 names for 4 nodes", {.names_file = "people.txt"}},
    /* Features */
    {"features", "Barcode,PC-1,PC-2\n" POINTS, "p-q:1 r-s:1 s-t:1", "5 rows of 2 features", {.construction.neighbors = 1}},
    {"class column", "l,w,kind\n0.5,1,x\n0.7,1,x\n9,9,y\n9.5,9,y\n", "0-1:1 2-3:1", "annotations the columns: kind", {.construction.neighbors = 1}},
    {"constant variable", "a,b,c\n1.5,3,7\n2.5,5,7\n3.5,7,7\n0.5,1,7\n", "a-b:1 c", NULL, {.nodes_are_columns = true, .construction.similarity = MS_SIMILARITY_CORRELATION}},
    {"missing feature", "id,f,g\np,0.5,1\nq,NA,2\nr,3,4\n", "p-r:1 q", "set aside 1 row with missing values (q)", {0}},
    {"infinite feature", "id,f,g\np,0.5,1\nq,inf,2\nr,3,4\n", "!", ":3:|row q, column f", {0}},
    {"identical rows", "id,f,g\np,0,0\nq,1.5,2\nr,-0,0\ns,2,1.5\nt,0,0\nu,7,8\nv,7,8\n", NULL, "5 rows are identical to another (such as r and t)", {0}},
    {"identical columns", "a,b,c\n1.5,3,1.5\n2.5,5,2.5\n3.5,7,3.5\n0.5,1,0.5\n", NULL, "2 columns are identical to another (such as a and c)", {.nodes_are_columns = true}},
    {"dead units are not twins", "a,b,c,d,e,f\n0,1.5,0,3,1.5,0\n0,2.5,0,5,2.5,0\n0,3.5,0,8,3.5,0\n", NULL, "2 columns are identical to another (such as b and e)", {.nodes_are_columns = true, .construction.similarity = MS_SIMILARITY_CORRELATION}},
    /* A partition in place of the graph */
    {"assignments", "node,cluster,silhouette\n0,0,0.5\n1,0,0.25\n2,1,0.5\n3,1,0.75\n", "!", "a partition|the graph comes first", {0}},
    {"assignments, by name", "node\tcluster\na\t0\nb\t0\nc\t1\n", "!", "a partition", {0}},
    {"assignments for Gephi", "Id,Label,cluster\n0,a,0\n1,b,0\n2,c,1\n", "!", "a partition", {0}},
    {"assignments in JSON", "[\n{\"node\": \"a\", \"cluster\": 0}\n]", "!", "a partition", {0}},
    {"assignments as edges", "node,cluster\na,0\nb,0\n", "a-0:1 0-b:1", NULL, {.as = MS_AS_EDGES}},
    /* Two sides */
    {"rows and columns", ",x,y,z\na,1,0,2\nb,0,3,0\n", "a-x:1 a-z:2 b-y:3", "2 and 3 nodes", {.as = MS_AS_BIPARTITE}},
    {"ids of two kinds", "1 1\n1 2\n2 2\n", "source:1-target:1:1 source:1-target:2:1 source:2-target:2:1", NULL, {.as = MS_AS_BIPARTITE}},
    {"sides found", "a x\nx b\nb y\nz a\n", NULL, "3 and 2 nodes", {.as = MS_AS_BIPARTITE}},
    {"odd cycle", "*Vertices 3\n*Edges\n1 2\n2 3\n3 1\n", "!", "not bipartite", {.as = MS_AS_BIPARTITE}},
    /* Other formats */
    {"METIS", "4 2 011 2\n5 5 2 7\n5 5 1 7 4 1\n5 5\n5 5 2 1\n", "1-2:7 2-4:1 3", "METIS", {0}},
    {"METIS, empty lines", "4 1\n\n3\n2\n", "1 2-3:1 4", "METIS", {0}},
    {"Pajek without a count", "*Vertices\r\n*Edges\r\n2 1 1\r\n4 2 3\r\n", "1-2:1 2-4:3", NULL, {0}},
    {"Pajek lists", "*Network x\n*Vertices 4\n1 \"a b\" 0.1 0.2\n3 c\n*Arcslist\n1 2 3\n*Partition p\n1\n", "a b>2:1 a b>c:1 4", "*Partition", {0}},
    {"Pajek matrix", "*Vertices 2\n*Matrix\n0 2\n3 0\n", "1>2:2 2>1:3", NULL, {0}},
    {"Pajek stranger", "*Vertices 2\n*Edges\n1 3\n", "!", "3, which is not among", {0}},
    {"GML", "# x\ngraph [ edge [ source 5 target 2 value 3 ] edge [ source 5 target 2 value 1 ] directed 1 node [ id 5 label \"a&amp;&#xe9;\" g [ id 9 ] ] node [ id 2 ] ]", "a&é>2:4", "1 repeat", {0}},
    {"GML twins", "graph [ node [ id 1 label \"a\" ] node [ id 2 label \"a\" ] edge [ source 1 target 2 km 3 ] ]", "1-2:1", "two are a|`weight` can take the edges' km", {0}},
    {"GML cut", "graph [\nnode [ id 1 ]\nnode [", "!", ":3:|truncated", {0}},
    {"GraphML", XML "<graph><node id='a'/><node id='b'><graph><node id='c'/></graph></node><edge source='a' target='b'/><edge source='b' target='c'><data key='w'> 2 </data></edge></graph></graphml>", "a-b:4 b-c:2", NULL, {0}},
    {"GraphML cut", XML "\n<graph><node id='a'/>", "!", ":2:|truncated", {0}},
    {"entities", "<!DOCTYPE graphml [<!ENTITY a 'b'>]><graphml/>", "!", "DOCTYPE", {0}},
    {"GEXF", "<gexf><graph defaultedgetype='directed'><attributes class='edge'><attribute id='0' title='km'/></attributes><node id='0' label='a'/><node id='1' label='b'/><edge source='0' target='1' weight='2'><attvalue for='0' value='7'/></edge></graph></gexf>", "a>b:7", NULL, {.weight = "km"}},
    {"market columns", "%%MatrixMarket matrix array real general\n2 2\n0\n1\n2\n0\n", "1>2:2 2>1:1", NULL, {0}},
    {"market triangle", "%%MatrixMarket matrix array real symmetric\n3 3\n9\n1\n0\n0\n2\n0\n", "1-1:9 1-2:1 2-3:2", NULL, {.keep_diagonal = true}},
    {"market cut", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "!", "expected 2 entries, found 1", {0}},
#ifdef HAVE_HDF5
    {"h5ad", "\x89HDF\r\n\x1a\n", "!", "HDF5 file is damaged", {0}},
#else
    {"h5ad", "\x89HDF\r\n\x1a\n", "!", "lacks the HDF5 library", {0}},
#endif
    {"RData", "RDX3\nX\n", "!", ".rds|write.csv", {0}},
};
/* clang-format on */

static void check_case(void **state) {
    const text_case *test = *state;
    ms_load_options options = test->options;
    options.slice = -1;
    ms_context context = {0};
    ms_dataset *dataset = NULL;
    ms_status status =
        ms_load_memory("text", test->text, strlen(test->text), &options, &dataset, &context);
    char graph[1024] = "";
    const char *found = status == MS_OK ? spell_graph(dataset, graph, sizeof graph) : "!";
    const char *said = status == MS_OK ? ms_dataset_notes(dataset) : context.error.cause;
    require(test->graph ? strcmp(found, test->graph) == 0 : status == MS_OK, "%s: %s", found, said);
    if (test->facts && status == MS_OK)
        assert_mentions(said, test->facts);
    else if (test->facts)
        assert_error_mentions(&context.error, test->facts);
    ms_dataset_free(dataset);
}

static int set_up(void **state) {
    int result = enter_scratch(state);
    save("names.tsv", "a\tEnergy\nb\tHealth Care\nc\tEnergy\nd\tEnergy\n");
    save("people.txt", "Lee, Ann\nOkafor, Ben\n\n");
    return result;
}

int main(void) {
    static text_case copies[MS_COUNT(cases)];
    struct CMUnitTest tests[MS_COUNT(cases)];
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        copies[i] = cases[i];
        tests[i] = (struct CMUnitTest){
            .name = cases[i].name, .test_func = check_case, .initial_state = &copies[i]};
    }
    void *folder = NULL;
    if (set_up(&folder) != 0)
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL) + leave_scratch(&folder);
}
