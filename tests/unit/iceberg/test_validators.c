/* The documents that are only validated: function metadata and metrics reports. */
#include "iceberg/table/metrics_report.h"
#include "iceberg/view/function_metadata.h"

#include "support.h"

struct row {
    const char *json;
    struct outcome outcome;
};

#define ACCEPTED \
    {            \
        0        \
    }

#define FUNCTION(definitions)                                                              \
    "{'function-uuid':'" TEST_UUID "','format-version':1,'definitions':[" definitions "]," \
    "'definition-log':[{'timestamp-ms':1,'definition-versions':[{'definition-id':'gone','version-id':1}]}]}"
#define VERSION(id, representations) \
    "{'version-id':" #id ",'timestamp-ms':1,'representations':[" representations "]}"
#define DEFINITION(id, parameters, result, versions)                  \
    "{'definition-id':'" id "','parameters':[" parameters "]," result \
    ",'current-version-id':1,'versions':[" versions "]}"
#define PARAMETER(name, type) "{'name':'" name "','type':" type "}"
#define SCALAR "'function-type':'udf','return-type':'int'"
#define TAKING(id, parameters) DEFINITION(id, parameters, SCALAR, VERSION(1, SQL("spark", "1")))
#define GIVING(result) DEFINITION("", "", result, VERSION(1, ""))

static const struct row functions[] = {
    {FUNCTION(TAKING("", "") "," TAKING("int", PARAMETER("x", "'int'"))), ACCEPTED},
    {FUNCTION(TAKING(
         "decimal(9,2),map<int,list<int>>,struct<a:int,b:variant>",
         PARAMETER("x", "'decimal(9,2)'") "," PARAMETER("y", "{'type':'map','key':'int','value':{'type':'list','element':'int'}}") "," PARAMETER(
             "z", STRUCT(PARAMETER("a", "'int'") "," PARAMETER("b", "'variant'"))))),
     ACCEPTED},
    {FUNCTION(GIVING("'function-type':'udtf','return-type':" STRUCT(PARAMETER("a", "'int'")))), ACCEPTED},
    {"{'format-version':2}", REFUSED("'format-version' 2 is not supported")},
    {"{'format-version':1,'function-uuid':'x'}", REFUSED("must be a UUID")},
    {FUNCTION(TAKING("long", PARAMETER("x", "'int'"))),
     REFUSED("definitions[0]: 'definition-id' must list the parameters' types: 'int'")},
    {FUNCTION(TAKING("", "") "," TAKING("", "")),
     REFUSED("definitions[1]: an earlier item has the same 'definition-id'")},
    {FUNCTION(TAKING("text", PARAMETER("x", "'text'"))), REFUSED("parameters[0]: 'text' is not a type")},
    {FUNCTION(TAKING("", PARAMETER("x", "'decimal(9, 2)'"))), REFUSED("without spaces")},
    {FUNCTION(GIVING("'function-type':'udtf','return-type':'int'")), REFUSED("must be a struct")},
    {FUNCTION(GIVING("'function-type':'udaf','return-type':'int'")), REFUSED("must be udf or udtf")},
    {FUNCTION(DEFINITION("", "", SCALAR, VERSION(2, ""))),
     REFUSED("'current-version-id' 1 is not among the versions")},
    {FUNCTION(DEFINITION("", "", SCALAR, VERSION(1, "") "," VERSION(1, ""))),
     REFUSED("the same 'version-id'")},
    {FUNCTION(DEFINITION("", "", SCALAR, VERSION(1, SQL("a", "1") "," SQL("A", "2")))),
     REFUSED("the same 'dialect'")},
};

#define REPORT(type, members) "{'report-type':'" type "','table-name':'t','snapshot-id':1," members "}"

static const struct row reports[] = {
    {REPORT("scan-report", "'filter':true,'schema-id':0,'projected-field-ids':[1],'metadata':null,'metrics':"
                           "{'d':{'count':1,'time-unit':'nanoseconds','total-duration':5},'e':null}"),
     ACCEPTED},
    {REPORT("COMMIT-REPORT", "'operation':'append','metrics':{'n':{'unit':'count','value':1}}"), ACCEPTED},
    {"[]", REFUSED("must be an object")},
    {"{}", REFUSED("'report-type' is missing")},
    {REPORT("weather", "'metrics':{}"), REFUSED("must be scan-report or commit-report")},
    {REPORT("scan-report", "'metrics':[]"), REFUSED("'metrics' must be an object")},
    {REPORT("scan-report", "'metrics':{'n':{'value':'1'}}"),
     REFUSED("metrics: 'n': 'value' must be an integer")},
};

static void function_documents(void **state)
{
    for (const struct row *row = functions; row < functions + COUNT_OF(functions); row++) {
        struct error err;
        const json_t *json = tree_of(*state, text_of(*state, "%s", row->json));
        check_success(row->json, function_metadata_validate(*state, json, &err), &err, &row->outcome);
    }
}

static void metrics_reports(void **state)
{
    for (const struct row *row = reports; row < reports + COUNT_OF(reports); row++) {
        struct error err;
        const json_t *json = tree_of(*state, text_of(*state, "%s", row->json));
        check_success(row->json, metrics_report_validate(json, &err), &err, &row->outcome);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {arena_test(function_documents), arena_test(metrics_reports)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
